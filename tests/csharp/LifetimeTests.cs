using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Plateau;
using static Fixtures;

static class LifetimeTests {
  private static Task[] OnThreads(int count, Action task) =>
      [..Enumerable.Range(0, count).Select(_ => Task.Factory.StartNew(task, TaskCreationOptions.LongRunning))];

  private static void Collect() {
    GC.Collect();
    GC.WaitForPendingFinalizers();
  }

  private static long ResidentMegabytes() {
    GC.Collect(2, GCCollectionMode.Aggressive, blocking: true, compacting: true);
    return Environment.WorkingSet >> 20;
  }

  public static void UseAfterDisposeThrowsAndDisposingTwiceIsHarmless() {
    Table data = Data();
    Model model = Fitted();
    var scorer = new Scorer(model);
    model.Dispose();
    model.Dispose();
    Throws<ObjectDisposedException>(() => model.Summary());
    Throws<ObjectDisposedException>(() => new Scorer(model));
    Check(Near(scorer.Score(0)[0].Estimate, 0.4));
    data.Dispose();
    Throws<ObjectDisposedException>(() => Model.Fit(data));
  }

  public static void ACallOutlivesTheDisposalAndCollectionOfItsArguments() {
    Table data = Data();
    Options options = ByArm();
    options.SetProgress((_, _) => {
      data.Dispose();
      options.Dispose();
    });
    Check(Model.Fit(data, options).Coefficients().SequenceEqual(Fitted().Coefficients()));
    Check(Model.Fit(Data(), ByArm().SetProgress((_, _) => Collect())).Coefficients().SequenceEqual(Fitted().Coefficients()));
  }

  public static void DisposingDuringCallsOnOtherThreadsIsSafe() {
    Model model = Fitted();
    for (int round = 0; round < 100; round++) {
      var scorer = new Scorer(model);
      Task[] callers = OnThreads(3, () => Throws<ObjectDisposedException>(() => {
        while (true) Check(Near(scorer.ScoreWithIntervals(0)[0].Estimate, 0.4));
      }));
      Thread.Sleep(1);
      scorer.Dispose();
      Task.WaitAll(callers);
    }
  }

  public static void SixteenThreadsAgreeForTenMillionCallsInFlatMemory() {
    var scorer = new Scorer(Fitted(), new Options().SetTimes(2));
    Score[] expected = [scorer.Score(0)[0], scorer.Score(1)[0]];
    void Share() {
      for (int call = 0; call < 10_000_000 / 16 / 2; call++) Check(scorer.Score(call % 2)[0] == expected[call % 2]);
    }
    Task.WaitAll(OnThreads(16, Share));
    long before = ResidentMegabytes();
    Task.WaitAll(OnThreads(16, Share));
    Check(ResidentMegabytes() - before < 20);  // 4 bytes a call
  }

  public static void DisposingAndCollectingBothFreeMemory() {
    var fourMegabytes = new double[500_000];
    long before = ResidentMegabytes();
    List<Table> disposed = [];
    for (int i = 0; i < 100; i++) {
      disposed.Add(new Table().AddNumbers("x", fourMegabytes));
      disposed[i].Dispose();
      new Table().AddNumbers("x", fourMegabytes).Numbers("x");
      if (i % 5 == 0) Collect();
    }
    Check(ResidentMegabytes() - before < 200);
    GC.KeepAlive(disposed);
  }
}
