package io.hexskew.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.ShutdownHookUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A private temporary folder that goes when it is closed, or at Ctrl-C. */
final class ScratchFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ScratchFolder.class);

  private final Path path;
  private final Thread hook;

  ScratchFolder(String prefix) throws IOException {
    Path made = Files.createTempDirectory(prefix);
    path = made;
    hook =
        ShutdownHookUtil.addShutdownHook(
            () -> FileUtils.deleteDirectoryQuietly(made.toFile()), prefix, LOG);
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    FileUtils.deleteDirectoryQuietly(path.toFile());
    ShutdownHookUtil.removeShutdownHook(hook, path.toString(), LOG);
  }
}
