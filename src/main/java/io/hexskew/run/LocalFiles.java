package io.hexskew.run;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/** A run's folder on this machine's disk. */
public record LocalFiles(Path folder) implements RunFiles {
  @Override
  public String describe(String name) {
    return folder.resolve(name).toString();
  }

  @Override
  public List<String> list(String subfolder) throws IOException {
    if (!Files.isDirectory(folder.resolve(subfolder))) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder.resolve(subfolder))) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  @Override
  public InputStream open(String name) throws IOException {
    return Files.newInputStream(folder.resolve(name));
  }

  @Override
  public OutputStream create(String name) throws IOException {
    Files.createDirectories(folder.resolve(name).toAbsolutePath().getParent());
    return Files.newOutputStream(folder.resolve(name), StandardOpenOption.CREATE_NEW);
  }
}
