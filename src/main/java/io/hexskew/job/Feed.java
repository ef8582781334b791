package io.hexskew.job;

import io.hexskew.model.Scope;
import io.hexskew.source.Reading;
import java.time.Duration;
import org.apache.flink.api.connector.source.Source;

/**
 * One topic's input.
 *
 * @param lead how far in event time one reader may run ahead of the slowest, which bounds the
 *     number of windows that stage two holds open
 */
public record Feed(Scope scope, Source<Reading, ?, ?> source, Duration lead) {}
