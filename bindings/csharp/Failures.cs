using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Plateau;

/// <summary>Turns a status of plateau.h, or a negative one of cell.hpp, into an exception.</summary>
internal static class Failures {
  /// <summary>What a progress callback threw, kept until native code has returned.</summary>
  [ThreadStatic]
  internal static ExceptionDispatchInfo? FromCallback;

  /// <summary>Runs after every native call.</summary>
  public static void Check() {
    int status = CureModelsPINVOKE.TakeFailure();
    if (status != 0) Throw(status);
  }

  private static void Throw(int status) {
    (var thrown, FromCallback) = (FromCallback, null);
    thrown?.Throw();
    string message = Marshal.PtrToStringUTF8((nint)CureModelsPINVOKE.FailureMessage())!;
    throw status switch {
      -2 => new InvalidOperationException(message),
      -1 => new ObjectDisposedException(null, message),
      1 => new ArgumentException(message),
      2 => new PlateauOptionException(message),
      3 => new PlateauDataException(message),
      4 => new PlateauFileException(message),
      5 => new PlateauModelFileException(message),
      6 => new PlateauFitException(message),
      7 => new PlateauLimitException(message),
      8 => new OperationCanceledException(message),
      9 => new InsufficientMemoryException(message),
      _ => new PlateauException(message),
    };
  }
}
