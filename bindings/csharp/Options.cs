using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Plateau;

public sealed partial class Options {
  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  internal delegate int Listener(nint stage, double fraction);

  private Listener? listener;  // made once and kept, since native code holds its address
  private Action<string, double>? progress;
  private CancellationToken cancellation;

  /// <summary>
  /// Sets what is told the stage and the fraction done, on the thread that made the call; null
  /// removes it. An exception that it throws ends the call and reaches its caller.
  /// </summary>
  public Options SetProgress(Action<string, double>? report) {
    StartListening();
    progress = report;
    return this;
  }

  /// <summary>Lets a token end calls, with an <see cref="OperationCanceledException"/>.</summary>
  public Options SetCancellation(CancellationToken token) {
    StartListening();
    cancellation = token;
    return this;
  }

  private void StartListening() => listen(LazyInitializer.EnsureInitialized(ref listener, () => Relay));

  private int Relay(nint stage, double fraction) {
    try {
      progress?.Invoke(Marshal.PtrToStringUTF8(stage)!, fraction);
      cancellation.ThrowIfCancellationRequested();
      return 1;
    } catch (Exception thrown) {
      Failures.FromCallback = ExceptionDispatchInfo.Capture(thrown);
      return 0;
    }
  }
}
