import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import java.util.concurrent.*;
import org.junit.jupiter.api.Test;
import plateau.*;

class LifetimeTest {
  private static void onThreads(int count, Runnable task) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(count);
    for (Future<Object> done : pool.invokeAll(Collections.nCopies(count, Executors.callable(task)))) done.get();
    pool.shutdown();
  }

  @Test
  void useAfterCloseThrowsAndClosingTwiceIsHarmless() {
    Table data = Fixtures.data();
    Model model = Fixtures.model();
    Scorer scorer = new Scorer(model);
    model.close();
    model.close();
    assertThrows(IllegalStateException.class, model::summary);
    assertThrows(IllegalStateException.class, () -> new Scorer(model));
    assertEquals(0.4, scorer.score(0)[0].estimate(), 1e-9);
    data.close();
    assertThrows(IllegalStateException.class, () -> Model.fit(data));
  }

  @Test
  void aCallOutlivesTheClosingAndCollectionOfItsArguments() {
    Table data = Fixtures.data();
    Options options = Fixtures.byArm();
    options.setProgress((stage, fraction) -> {
      data.close();
      options.close();
      return true;
    });
    List<Coefficient> expected = Fixtures.model().coefficients();
    assertEquals(expected, Model.fit(data, options).coefficients());
    assertEquals(expected, Model.fit(Fixtures.data(), Fixtures.byArm().setProgress((stage, fraction) -> {
      System.gc();
      return true;
    })).coefficients());
  }

  @Test
  void closingDuringCallsOnOtherThreadsIsSafe() throws Exception {
    Model model = Fixtures.model();
    for (int round = 0; round < 100; round++) {
      Scorer scorer = new Scorer(model);
      CompletableFuture.runAsync(scorer::close, CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS));
      onThreads(3, () -> assertThrows(IllegalStateException.class, () -> {
        while (true) assertEquals(0.4, scorer.scoreWithIntervals(0)[0].estimate(), 1e-9);
      }));
    }
  }

  @Test
  void sixteenThreadsAgreeForTenMillionCallsInFlatMemory() throws Exception {
    Scorer scorer = new Scorer(Fixtures.model(), new Options().setTimes(2));
    Score[] expected = {scorer.score(0)[0], scorer.score(1)[0]};
    Runnable share = () -> {
      for (int call = 0; call < 10_000_000 / 16 / 2; call++) {
        assertEquals(expected[call % 2], scorer.score(call % 2)[0]);
      }
    };
    onThreads(16, share);
    long before = Fixtures.residentMegabytes();
    onThreads(16, share);
    assertTrue(Fixtures.residentMegabytes() - before < 20); // 4 bytes a call
  }

  @Test
  void closingAndCollectingBothFreeMemory() throws Exception {
    double[] fourMegabytes = new double[500_000];
    long before = Fixtures.residentMegabytes();
    List<Table> closed = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      closed.add(new Table().addNumbers("x", fourMegabytes));
      closed.get(i).close();
      new Table().addNumbers("x", fourMegabytes);
      if (i % 5 == 0) System.gc();
    }
    assertTrue(Fixtures.residentMegabytes() - before < 200);
  }
}
