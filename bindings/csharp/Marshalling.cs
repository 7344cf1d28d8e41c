using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Plateau;

/// <summary>Mirrors Slice in csharp_host.hpp.</summary>
[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct Slice(void* data, int length) {
  private readonly void* data = data;
  private readonly int length = length;

  public ReadOnlySpan<T> As<T>() where T : unmanaged => new(data, length);
}

/// <summary>Values as they cross to native code. In a list, each text is followed by a NUL.</summary>
internal static unsafe class Marshalling {
  public static T Required<T>(T? value, [CallerArgumentExpression(nameof(value))] string name = "")
      where T : class => value ?? throw new ArgumentNullException(name);

  public static byte[] Encode(string? text, [CallerArgumentExpression(nameof(text))] string name = "") =>
      Encoding.UTF8.GetBytes(Required(text, name));

  public static byte[] Pack(string?[]? texts, [CallerArgumentExpression(nameof(texts))] string name = "") {
    var packed = new StringBuilder();
    foreach (string? text in Required(texts, name)) {
      if (text?.Contains('\0') == true) throw new ArgumentException("A text holds a NUL character. Remove it.", name);
      packed.Append(text).Append('\0');
    }
    return Encode(packed.ToString());
  }

  public static T[] Open<T>(nint parcel) where T : unmanaged {
    try {
      return ((Slice*)parcel)->As<T>().ToArray();
    } finally {
      CureModels.FreeParcel(parcel);
    }
  }

  public static string OpenText(nint parcel) => Encoding.UTF8.GetString(Open<byte>(parcel));

  public static string[] OpenTexts(nint parcel) => OpenText(parcel).Split('\0')[..^1];
}
