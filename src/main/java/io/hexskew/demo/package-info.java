/** An embedded broker and seeded city traffic. In the release archive, not in the job jar. */
@NullMarked
package io.hexskew.demo;

import org.jspecify.annotations.NullMarked;
