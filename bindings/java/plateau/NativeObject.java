package plateau;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;

/**
 * An object that holds native memory. Using it after {@link #close} throws IllegalStateException.
 * One that is never closed is freed some time after it becomes unreachable.
 */
public abstract class NativeObject implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();

  /** The address of the native cell, under the name that generated code expects. */
  final long swigCPtr;

  NativeObject(long cell) {
    swigCPtr = cell;
    CLEANER.register(this, () -> CureModels.freeCell(cell));
  }

  /** Frees the memory, once any call in progress has returned. Closing again does nothing. */
  @Override
  public final void close() {
    CureModels.closeCell(swigCPtr);
    Reference.reachabilityFence(this);
  }
}
