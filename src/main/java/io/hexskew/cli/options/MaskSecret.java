package io.hexskew.cli.options;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hexskew.key.KeyMask;
import io.hexskew.key.Shown;
import io.hexskew.launch.StateFolder;
import io.hexskew.model.InputException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.slf4j.LoggerFactory;

/** The file from which masks get their secret. */
final class MaskSecret {
  private static final int SHORTEST = 16;

  /** Becomes the user's secret, if this process is the first to need one. */
  private static final byte[] FRESH = fresh();

  private MaskSecret() {}

  static KeyMask read(Path file) {
    String cannot = "Cannot use the mask secret " + Shown.text(file.toString()) + ": ";
    String remedy =
        ". --mask-secret-file names the file that the job uses. To make a new one: openssl rand -hex 32";
    try {
      String secret = Files.readString(file, ISO_8859_1).strip();
      if (secret.length() < SHORTEST) {
        throw new InputException(cannot + "it has fewer than " + SHORTEST + " bytes" + remedy);
      }
      return new KeyMask(secret.getBytes(ISO_8859_1));
    } catch (IOException e) {
      throw new InputException(cannot + "it is missing or not readable" + remedy);
    }
  }

  static Path ofUser() {
    return StateFolder.perUser().resolve("mask-secret");
  }

  /** Keys must be masked even where nothing can be written, as in a read-only container. */
  static KeyMask readOrCreate(Path file) {
    try {
      if (!Files.exists(file)) {
        create(file);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(MaskSecret.class)
          .warn(
              "Cannot write {}, so masks will change at the next launch. To keep them, set --mask-secret-file.",
              file);
      return new KeyMask(FRESH);
    }
    return read(file);
  }

  /** A temporary file is its owner's alone, and no other launch sees it half written. */
  private static void create(Path file) throws IOException {
    Path folder = Files.createDirectories(file.toAbsolutePath().getParent());
    Path written = Files.write(Files.createTempFile(folder, "mask-secret", ".tmp"), FRESH);
    try {
      Files.move(written, file);
    } catch (FileAlreadyExistsException anotherLaunchWasFirst) {
      Files.delete(written);
    }
  }

  private static byte[] fresh() {
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random).getBytes(ISO_8859_1);
  }
}
