/** Do nothing, as the job in a jar that Hadoop unpacks to run it (CVE-2024-23454). */
public class HadoopJob {
  public static void main(String[] arguments) {}
}
