using System;

namespace Plateau;

/// <summary>A failed call. The message says where, what was found and what to do.</summary>
public class PlateauException : Exception {
  internal PlateauException(string message) : base(message) {}
}

/// <summary>An option or formula is unknown, malformed or does not apply.</summary>
public sealed class PlateauOptionException : PlateauException {
  internal PlateauOptionException(string message) : base(message) {}
}

/// <summary>A column is absent, or holds something it cannot.</summary>
public sealed class PlateauDataException : PlateauException {
  internal PlateauDataException(string message) : base(message) {}
}

/// <summary>A file cannot be read or written.</summary>
public sealed class PlateauFileException : PlateauException {
  internal PlateauFileException(string message) : base(message) {}
}

/// <summary>A saved model is damaged, or from a later release.</summary>
public sealed class PlateauModelFileException : PlateauException {
  internal PlateauModelFileException(string message) : base(message) {}
}

/// <summary>No estimate could be found.</summary>
public sealed class PlateauFitException : PlateauException {
  internal PlateauFitException(string message) : base(message) {}
}

/// <summary>The input is past a stated limit of size or nesting.</summary>
public sealed class PlateauLimitException : PlateauException {
  internal PlateauLimitException(string message) : base(message) {}
}
