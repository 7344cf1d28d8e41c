import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** Records which executors finished the tasks of each job description. Each is a process. */
final class Executors extends SparkListener {
  private final Map<Integer, String> jobOfStage = new ConcurrentHashMap<>();
  private final Map<String, Set<String>> executorsOfJob = new ConcurrentHashMap<>();

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted event) {
    jobOfStage.put(
        event.stageInfo().stageId(), event.properties().getProperty("spark.job.description", ""));
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    if (event.taskInfo().successful()) {
      executorsOfJob
          .computeIfAbsent(jobOfStage.get(event.stageId()), job -> new TreeSet<>())
          .add(event.taskInfo().executorId());
    }
  }

  /** Events arrive late, so ask only once Spark has stopped. */
  Set<String> of(String job) {
    return executorsOfJob.getOrDefault(job, Set.of());
  }
}
