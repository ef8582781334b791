package io.hexskew.source.kafka;

import io.hexskew.model.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** Reads a Kafka client properties file on the machine that submits the job. */
public final class ClientFile {
  private ClientFile() {}

  public static Map<String, String> read(Path file) {
    Properties properties = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      properties.load(in);
    } catch (IOException | IllegalArgumentException e) {
      throw new InputException(
          "Cannot read --kafka-config "
              + file
              + ": it is missing, not readable or not a properties file.");
    }
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, properties::getProperty));
  }
}
