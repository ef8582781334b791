package io.hexskew.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The words and tables of one topic. */
record TopicView(String topic, List<String> summaries, @Nullable EpisodeTable episodes) {}
