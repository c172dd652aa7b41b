import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.DriverFactory;
import org.apache.hadoop.hive.ql.processors.CommandProcessorResponse;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Runs each line of a file in Hive 3, whose settings are the system properties. */
final class Statements {
  public static void main(String[] arguments) throws Exception {
    HiveConf conf = new HiveConf();
    SessionState.start(conf);
    for (String statement : Files.readAllLines(Paths.get(arguments[0]))) {
      CommandProcessorResponse response = DriverFactory.newDriver(conf).run(statement);
      if (response.getResponseCode() != 0) {
        System.err.println(statement + ": " + response.getErrorMessage());
        Runtime.getRuntime().halt(1);
      }
    }
    Runtime.getRuntime().halt(0);
  }
}
