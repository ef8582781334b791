/** What the report and the plan's page share: one offline file, its styles, words and map. */
@NullMarked
package io.hexskew.page;

import org.jspecify.annotations.NullMarked;
