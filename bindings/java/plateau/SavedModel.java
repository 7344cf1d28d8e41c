package plateau;

import java.io.InvalidObjectException;
import java.io.Serializable;

/** A model's serialized form: the text of its file, which every later release opens. */
record SavedModel(String text) implements Serializable {
  private Object readResolve() throws InvalidObjectException {
    try {
      return Model.loadFromText(text);
    } catch (PlateauException damaged) {
      throw new InvalidObjectException(damaged.getMessage());
    }
  }
}
