using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace Plateau;

/// <summary>
/// An object that holds native memory. Using it after <see cref="Dispose"/> throws
/// <see cref="ObjectDisposedException"/>. One that is never disposed is freed when it is collected.
/// </summary>
public abstract class NativeObject : IDisposable {
  /// <summary>The native cell, under the name that generated code expects.</summary>
  internal HandleRef swigCPtr;

  private protected NativeObject(nint cell) => swigCPtr = new HandleRef(this, cell);

  /// <summary>Frees the cell, which outlives Dispose so that a late call finds it closed.</summary>
  ~NativeObject() {
    nint cell = swigCPtr.Handle;
    swigCPtr = default;
    if (cell != 0) CureModels.FreeCell(cell);
  }

  /// <summary>
  /// Frees the memory, once any call in progress has returned. Disposing again does nothing.
  /// </summary>
  [SuppressMessage("Usage", "CA1816", Justification = "The finalizer still has the cell to free.")]
  public void Dispose() {
    if (swigCPtr.Handle != 0) CureModels.CloseCell(swigCPtr.Handle);
    GC.KeepAlive(this);
  }
}
