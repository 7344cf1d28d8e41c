using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;

namespace Plateau;

/// <summary>The library's spelling of an enum's values: WeibullPh is weibull_ph.</summary>
internal static class Spelling {
  public static string Of<T>(T value) where T : struct, Enum =>
      JsonNamingPolicy.SnakeCaseLower.ConvertName(value.ToString());

  public static Dictionary<string, T> ValuesByName<T>() where T : struct, Enum =>
      Enum.GetValues<T>().ToDictionary(Of);
}
