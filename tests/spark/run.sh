#!/usr/bin/env bash
# Runs the Spark example on two executor processes, and compares its numbers with one process's.
#   tests/spark/run.sh PLATEAU_JAR    from the root of the repository
set -euo pipefail
jar=$(realpath -e "${1:?Give the path of plateau.jar.}")
# shellcheck source=/dev/null # it is checked by itself
source packaging/tools.sh
install_from_conda spark --no-deps pyspark=4.1 # for its jars and launcher, which need no Python

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
# Workers write under Spark's home, so each run has a home of its own.
ln -s "$PWD"/build/tools/spark/pyspark/{bin,jars} "$folder"
export SPARK_HOME=$folder SPARK_CONF_DIR=$folder SPARK_LOCAL_DIRS=$folder
export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1

# Without the wait for both executors, the first to start could take every task.
cat >"$folder/spark-defaults.conf" <<'TEXT'
spark.master local-cluster[2,1,1024]
spark.driver.host 127.0.0.1
spark.driver.bindAddress 127.0.0.1
spark.ui.enabled false
spark.cores.max 2
spark.scheduler.minRegisteredResourcesRatio 1
spark.scheduler.maxRegisteredResourcesWaitingTime 120s
TEXT

# Spark's jars name absent ones.
javac --release 17 -Xlint:all,-path -Werror -cp "$jar:$folder/jars/*" -d "$folder/classes" \
  examples/spark/*.java tests/spark/*.java
jar --create --file "$folder/example.jar" -C "$folder/classes" .

# submit CLASS [ARGUMENT...]
submit() {
  "$folder/bin/spark-submit" --jars "$jar" --class "$1" "$folder/example.jar" "${@:2}" \
    2>"$folder/log" || {
    grep -v ' INFO ' "$folder/log" >&2
    return 1
  }
}

submit ColonTrial examples/colon.csv
submit SameNumbers
echo "Spark gave the same numbers as one process."
