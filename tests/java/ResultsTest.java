import static org.junit.jupiter.api.Assertions.*;

import java.io.*;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import plateau.*;

/** These run under a decimal-comma locale, both Java's and the C library's. */
class ResultsTest {
  private final Table data = Fixtures.data();
  private final Model model = Fixtures.model();

  @Test
  void recordsHoldTheKnownAnswers() {
    assertEquals("1,5", String.format("%.1f", 1.5));
    Coefficient slope = model.coefficients().get(1);
    assertEquals("incidence", slope.part());
    assertTrue(slope.term().contains(Fixtures.TREATED));
    assertEquals(2 * Math.log(0.4 / 0.6), slope.estimate(), 1e-9);
    assertEquals(Math.sqrt(2 / (5 * 0.24)), slope.standardError(), 1e-7);
    assertTrue(slope.lower() < slope.estimate() && slope.estimate() < slope.upper());

    List<Prediction> cure = model.predictions(data);
    assertEquals(10, cure.size());
    assertEquals(10, cure.get(9).row());
    assertEquals(0.6, cure.get(9).estimate(), 1e-9);
    assertEquals(RowStatus.OK, cure.get(9).status());
    assertNull(cure.get(9).detail());
    assertEquals("short_follow_up", Model.fit(new Table().addNumbers("time", new double[] {1, 2, 3, 4})
        .addNumbers("event", new double[] {1, 1, 1, 0})).warnings().get(0).code());
  }

  @Test
  void aScorerGivesTheVeryNumbersOfPredict() {
    double[] times = new double[40]; // more than fit the native stack buffer
    Arrays.setAll(times, i -> 0.125 * i + 0.5);
    Options options = new Options().setTimes(times).setLevel(0.9);
    Scorer scorer = new Scorer(model, options);
    assertArrayEquals(new String[] {Fixtures.ARM}, scorer.inputNames());
    Score[] scores = scorer.scoreWithIntervals(scorer.level(0, Fixtures.TREATED));
    List<Prediction> all = model.predictions(data, options);
    for (int k = 0; k < times.length; k++) {
      Prediction last = all.get(9 * times.length + k);
      assertEquals(times[k], last.time());
      assertEquals(new Score(last.estimate(), last.lower(), last.upper(), last.status()), scores[k]);
    }
    assertEquals(RowStatus.UNKNOWN_LEVEL, scorer.score(scorer.readFields(Map.of(Fixtures.ARM, 1)))[0].status());
    assertEquals(RowStatus.MISSING_VALUE, scorer.score(scorer.readFields(Collections.singletonMap(Fixtures.ARM, null)))[0].status());
    assertThrows(PlateauDataException.class, () -> scorer.readFields(Map.of("arm", "a")));
  }

  @Test
  void analysesAndReportsKeepTheirText() {
    assertArrayEquals(new double[] {0.4, 0.6}, CureModels.analyse("follow_up", data, new Options().setBy(Fixtures.ARM)).numbers("plateau"), 1e-12);
    assertEquals(0.24, model.evaluate(data, new Options().setTimes(5)).numbers("estimate")[0], 1e-9);
    assertTrue(model.report(data).contains(Fixtures.TREATED));
  }

  @Test
  void tablesGiveBackWhatTheyWereGiven() {
    String[] texts = {"🩺", null, "b", "🩺"};
    double[][] rows = {{1, 2}, {3, Double.NaN}, {5, 6}, {7, 8}};
    Table table = new Table().addText("é", texts).addMatrix(new String[] {"x", "y"}, rows);
    assertArrayEquals(texts, table.texts("é"));
    assertArrayEquals(new double[] {2, Double.NaN, 6, 8}, table.numbers("y"));
    assertArrayEquals(new String[] {"é", "x", "y"}, table.columnNames());
    assertArrayEquals(texts, Table.parseCsv(table.format("csv")).texts("é"));
    assertEquals(0, new Table().columnNames().length);
  }

  @Test
  void aModelSurvivesFilesAndSerialization(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("modèle 治療 🩺.json");
    model.save(file);
    assertEquals(model.saveToText(), Files.readString(file));
    assertEquals(model.coefficients(), Model.load(file).coefficients());

    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(model);
    }
    Model copy = (Model) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    List<Prediction> expected = model.predictions(data);
    model.close();
    assertEquals(expected, copy.predictions(data));
  }

  @Test
  void everyOptionHasASetterAndEveryChoiceIsAccepted() throws Exception {
    Set<String> setters = new HashSet<>();
    for (Method method : Options.class.getMethods()) {
      setters.add(method.getName().toLowerCase(Locale.ROOT));
      if (method.getParameterCount() != 1 || !method.getParameterTypes()[0].isEnum()) continue;
      for (Object choice : method.getParameterTypes()[0].getEnumConstants()) method.invoke(new Options(), choice);
    }
    for (String name : CureModels.describeOptions().texts("name")) {
      assertTrue(setters.contains("set" + name.replace("_", "")), name);
    }
  }

  @Test
  void noGeneratedNameIsPublic() {
    for (Class<?> type : List.of(Table.class, Options.class, Model.class, Scorer.class, CureModels.class)) {
      String members = Arrays.toString(type.getMethods()) + Arrays.toString(type.getConstructors()) + Arrays.toString(type.getFields());
      assertFalse(members.matches("(?is).*(swig|cptr|cell\\().*"), members);
    }
  }
}
