using System;
using System.Linq;

namespace Plateau;

public sealed partial class Table {
  /// <summary>The number of rows.</summary>
  public int RowCount => CountRows();

  /// <summary>Adds a numeric column for each name, from an array of rows: all, or none.</summary>
  public Table AddMatrix(string[] names, double[][] rows) {
    int width = Marshalling.Required(names).Length;
    var values = new double[checked(Marshalling.Required(rows).Length * width)];
    for (int i = 0; i < rows.Length; i++) {
      if (Marshalling.Required(rows[i]).Length != width) throw Ragged($"rows[{i}]", rows[i].Length, width);
      rows[i].CopyTo(values, i * width);
    }
    AddRows(names, values);
    return this;
  }

  /// <summary>Adds a numeric column for each name, from values[row, column]: all, or none.</summary>
  public Table AddMatrix(string[] names, double[,] values) {
    int width = Marshalling.Required(values).GetLength(1);
    if (width != Marshalling.Required(names).Length) throw Ragged("Each row", width, names.Length);
    var flat = new double[values.Length];
    int next = 0;
    foreach (double value in values) flat[next++] = value;
    AddRows(names, flat);
    return this;
  }

  /// <summary>A copy of a text column. Missing values are null.</summary>
  public string?[] Texts(string name) {
    int[] codes = Codes(name);
    var labels = new string?[codes.Length == 0 ? 0 : codes.Max() + 1];
    var texts = new string?[codes.Length];
    for (int row = 0; row < codes.Length; row++) {
      if (codes[row] >= 0) texts[row] = labels[codes[row]] ??= Text(name, row);
    }
    return texts;
  }

  private static ArgumentException Ragged(string row, int values, int names) =>
      new($"{row} has {values} values, but there are {names} names.");
}
