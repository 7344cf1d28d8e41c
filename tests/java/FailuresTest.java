import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import plateau.*;

class FailuresTest {
  private final Table data = Fixtures.data();
  private final Options options = Fixtures.byArm();

  @Test
  void eachFaultHasItsType() {
    assertThrows(PlateauOptionException.class, () -> options.set("lnik", "logit"));
    assertThrows(PlateauOptionException.class, () -> Fixtures.model().predictions(data, new Options().setAverage(true)));
    assertThrows(PlateauFileException.class, () -> Table.readCsv("no such file"));
    assertThrows(PlateauModelFileException.class, () -> Model.loadFromText("{"));
    assertThrows(PlateauLimitException.class, () -> Model.fit(data, new Options().setLatency("(".repeat(500) + "time" + ")".repeat(500))));
    Exception absent = assertThrows(PlateauDataException.class, () -> Model.fit(data, options.setTime("días 🩺")));
    assertTrue(absent.getMessage().contains("días 🩺"));
  }

  @Test
  void badArgumentsThrowAndChangeNothing() {
    String[] names = {"x", "y"};
    Table table = new Table();
    assertThrows(NullPointerException.class, () -> table.addNumbers("x", null));
    assertThrows(NullPointerException.class, () -> table.addNumbers(null, new double[1]));
    assertThrows(NullPointerException.class, () -> table.addText("x", null));
    assertThrows(NullPointerException.class, () -> table.addMatrix(names, new double[][] {{1, 2}, null}));
    assertThrows(IllegalArgumentException.class, () -> table.addMatrix(names, new double[][] {{1, 2}, {3}}));
    assertThrows(IllegalArgumentException.class, () -> table.addText("x", new String[] {"a\0b"}));
    assertThrows(IllegalArgumentException.class, () -> table.addNumbers("x\0y", new double[1]));
    assertEquals(0, table.columnNames().length);
    assertThrows(IllegalArgumentException.class, () -> data.addNumbers("short", new double[9]));
    assertThrows(IllegalArgumentException.class, () -> data.text(Fixtures.ARM, -1));
    assertThrows(NullPointerException.class, () -> Model.fit(null));
    assertThrows(NullPointerException.class, () -> Model.fit(data, null));
    Scorer scorer = new Scorer(Fixtures.model());
    assertThrows(NullPointerException.class, () -> scorer.score((double[]) null));
    assertThrows(IllegalArgumentException.class, () -> scorer.score(1, 2));
  }

  @Test
  void progressRisesAndCanCancel() {
    List<Double> seen = new ArrayList<>();
    Model.fit(data, options.setProgress((stage, fraction) -> !stage.isEmpty() && seen.add(fraction)));
    assertEquals(seen.stream().sorted().toList(), seen);
    assertEquals(1, seen.get(seen.size() - 1));
    options.setProgress((stage, fraction) -> seen.isEmpty());
    System.gc();
    assertThrows(CancellationException.class, () -> Model.fit(data, options));
    assertEquals(2, Model.fit(data, options.setProgress(null)).coefficients().size());
  }

  @Test
  void whatAListenerThrowsReachesTheCaller() {
    RuntimeException own = new NoSuchElementException();
    options.setProgress((stage, fraction) -> { throw own; });
    assertSame(own, assertThrows(RuntimeException.class, () -> Model.fit(data, options)));
  }

  @Test
  void aTableInUseCannotBeChanged() {
    options.setProgress((stage, fraction) -> data.addNumbers("x", new double[10]) != null);
    assertThrows(ConcurrentModificationException.class, () -> Model.fit(data, options));
    assertEquals(4, data.addNumbers("x", new double[10]).columnNames().length);
  }
}
