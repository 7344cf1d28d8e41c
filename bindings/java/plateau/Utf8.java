package plateau;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Text as it crosses to native code. In a list, each text is followed by a NUL. */
final class Utf8 {
  private Utf8() {}

  static byte[] encode(String text) {
    return text.getBytes(UTF_8);
  }

  static String decode(byte[] bytes) {
    return new String(bytes, UTF_8);
  }

  static byte[] pack(String[] texts) {
    StringBuilder packed = new StringBuilder();
    for (int i = 0; i < texts.length; i++) {
      String text = texts[i] == null ? "" : texts[i];
      if (text.indexOf('\0') >= 0) {
        throw new IllegalArgumentException("Text " + i + " holds a NUL character. Remove it.");
      }
      packed.append(text).append('\0');
    }
    return encode(packed.toString());
  }

  static String[] unpack(byte[] packed) {
    String[] texts = decode(packed).split("\0", -1);
    return Arrays.copyOf(texts, texts.length - 1);
  }
}
