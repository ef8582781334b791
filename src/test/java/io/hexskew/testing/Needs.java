package io.hexskew.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a test needs from outside the repository. Without it a test skips; in CI it fails. */
public final class Needs {
  private Needs() {}

  /** A file or folder under {@code ../shared}. CI cannot install that, so there too it may skip. */
  public static Path shared(String relative) {
    Path shared = Path.of("..", "shared");
    skipUnless(Files.exists(shared), shared + " is missing");
    return file(shared.resolve(relative));
  }

  public static Path file(Path path) {
    require(Files.exists(path), path + " is missing");
    return path.toAbsolutePath().normalize();
  }

  /** A program on the PATH. */
  public static Path program(String name) {
    Optional<Path> found =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv("PATH"))
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst();
    require(found.isPresent(), name + " is not installed");
    return found.orElseThrow();
  }

  private static void require(boolean present, String missing) {
    if (!present && System.getenv("CI") != null) {
      throw new AssertionError(missing);
    }
    skipUnless(present, missing);
  }

  private static void skipUnless(boolean present, String missing) {
    if (!present) {
      System.err.println("Skipped: " + missing);
    }
    assumeTrue(present, missing);
  }
}
