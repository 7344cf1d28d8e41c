package plateau;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** Loads the native library: the one that plateau.library names, or else the jar's own. */
final class NativeLibrary {
  private static final String NAME = System.mapLibraryName("plateau_jni");
  private static final String PREFIX = "plateau-";
  private static final boolean IS_WINDOWS = System.getProperty("os.name").startsWith("Windows");
  private static final String REMEDY =
      " Choose another folder with -Dplateau.tmpdir=FOLDER, or install "
          + NAME
          + " from the jar and name it with -Dplateau.library=FILE.";

  private NativeLibrary() {}

  static void load() {
    String installed = System.getProperty("plateau.library");
    if (installed != null) {
      System.load(Path.of(installed).toAbsolutePath().toString());
      return;
    }
    Path folder = Path.of(System.getProperty("plateau.tmpdir", System.getProperty("java.io.tmpdir")));
    try (InputStream packed = openPacked()) {
      if (IS_WINDOWS) removeOldCopies(folder);
      unpackAndLoad(packed, folder.toAbsolutePath());
    } catch (IOException cause) {
      throw failure("plateau cannot unpack its native library into " + folder + " (" + cause + ")." + REMEDY, cause);
    }
  }

  private static InputStream openPacked() {
    String system = IS_WINDOWS ? "win" : System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch").replaceAll("amd64|x86_64", "x64").replace("aarch64", "arm64");
    String platform = system + "-" + processor;
    InputStream packed = NativeLibrary.class.getResourceAsStream("native/" + platform + "/" + NAME);
    if (packed != null) return packed;
    throw failure("This jar holds no native library for " + platform + ". Build " + NAME
        + " from plateau's source and name it with -Dplateau.library=FILE.", null);
  }

  /** The copy has a name of its own and is private to this user, so nobody else can swap it. */
  private static void unpackAndLoad(InputStream packed, Path folder) throws IOException {
    Path copy = Files.createTempFile(folder, PREFIX, NAME);
    try {
      try (OutputStream out = Files.newOutputStream(copy)) {
        packed.transferTo(out);
      }
      if (copy.toFile().setExecutable(true) && !Files.isExecutable(copy)) {
        throw failure("Files in " + folder + " are not executable: it is mounted noexec." + REMEDY, null);
      }
      loadCopy(copy);
    } finally {
      copy.toFile().delete();
    }
  }

  private static void loadCopy(Path copy) {
    try {
      System.load(copy.toString());
    } catch (UnsatisfiedLinkError cause) {
      throw failure("plateau cannot load its native library: " + cause.getMessage() + "." + REMEDY, cause);
    }
  }

  /** Windows deletes no library that is in use, so each process clears up after earlier ones. */
  private static void removeOldCopies(Path folder) throws IOException {
    long oldest = System.currentTimeMillis() - Duration.ofMinutes(10).toMillis();
    try (DirectoryStream<Path> copies = Files.newDirectoryStream(folder, PREFIX + "*" + NAME)) {
      for (Path copy : copies) {
        if (copy.toFile().lastModified() < oldest) copy.toFile().delete();
      }
    }
  }

  private static UnsatisfiedLinkError failure(String message, Throwable cause) {
    UnsatisfiedLinkError error = new UnsatisfiedLinkError(message);
    error.initCause(cause);
    return error;
  }
}
