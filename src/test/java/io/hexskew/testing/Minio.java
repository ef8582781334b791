package io.hexskew.testing;

import io.hexskew.demo.Broker;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.PluginFileSystemFactory;
import org.apache.flink.core.plugin.PluginDescriptor;
import org.apache.flink.core.plugin.PluginLoader;

/** A real MinIO on loopback, with one bucket, and Flink's S3 plug-in to reach it. */
public final class Minio implements AutoCloseable {
  public static final String BUCKET = "s3://bucket";
  private static final String USER = "hexskew";
  private static final String PASSWORD = "minio-s3cret";

  private final Path plugIn = Needs.file(Path.of(".ci/tools/s3-fs-hadoop"));
  private final int port = Broker.freePort();
  private final Process server;
  private final FileSystem files;

  public Minio(Path folder) throws IOException {
    Path data = Files.createDirectories(folder.resolve("minio/bucket")).getParent();
    ProcessBuilder command =
        new ProcessBuilder(
            Cli.words(
                Needs.file(Path.of(".ci/tools/minio/bin/minio")),
                List.of("server", "--quiet", "--address", "127.0.0.1:" + port),
                List.of("--certs-dir", folder.resolve("certs"), data)));
    command
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER", USER,
                "MINIO_ROOT_PASSWORD", PASSWORD,
                "MINIO_BROWSER", "off",
                "MINIO_UPDATE", "off",
                "MINIO_CALLHOME_ENABLE", "off"));
    server = Program.start(command, folder.resolve("minio.log"));
    FlinkCluster.eventually(() -> Http.text(Http.to(port, "/minio/health/cluster")));

    PluginLoader loader;
    try (Stream<Path> jars = Files.list(plugIn)) {
      URL[] urls = {jars.findFirst().orElseThrow().toUri().toURL()};
      loader =
          PluginLoader.create(
              new PluginDescriptor("s3", urls, new String[0]),
              Minio.class.getClassLoader(),
              CoreOptions.getPluginParentFirstLoaderPatterns(new Configuration()));
    }
    FileSystemFactory factory =
        PluginFileSystemFactory.of(loader.load(FileSystemFactory.class).next());
    factory.configure(Configuration.fromMap(settings()));
    files = factory.create(URI.create(BUCKET));
  }

  /** A folder for Flink's {@code plugins}. */
  public Path plugIn() {
    return plugIn;
  }

  /** Endpoint, region and credentials are all given, so that no client looks for any elsewhere. */
  public Map<String, String> settings() {
    return Map.of(
        "s3.endpoint", "http://127.0.0.1:" + port,
        "s3.endpoint.region", "us-east-1",
        "s3.path.style.access", "true",
        "s3.access-key", USER,
        "s3.secret-key", PASSWORD,
        "s3.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "security.delegation.tokens.enabled", "false");
  }

  /** The names in a folder of the bucket. */
  public List<String> list(String folder) throws IOException {
    return Stream.of(files.listStatus(new org.apache.flink.core.fs.Path(folder)))
        .map(file -> file.getPath().getName())
        .toList();
  }

  /** Copies a folder of the bucket to a new local one. */
  public Path download(String folder, Path target) throws IOException {
    Files.createDirectories(target);
    for (FileStatus file : files.listStatus(new org.apache.flink.core.fs.Path(folder))) {
      Path copy = target.resolve(file.getPath().getName());
      if (file.isDir()) {
        download(file.getPath().toString(), copy);
      } else {
        try (InputStream in = files.open(file.getPath())) {
          Files.copy(in, copy);
        }
      }
    }
    return target;
  }

  @Override
  public void close() {
    Program.kill(server);
  }
}
