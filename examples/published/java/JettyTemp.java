import java.nio.file.Files;
import org.eclipse.jetty.webapp.WebAppContext;
import org.eclipse.jetty.webapp.WebInfConfiguration;

/** Use a web app's temp directory, which had a race before Jetty 9.4.33 (CVE-2020-27216). */
public class JettyTemp {
  public static void main(String[] arguments) throws Exception {
    WebAppContext context = new WebAppContext();
    context.setResourceBase("app");
    new WebInfConfiguration().resolveTempDirectory(context);
    Files.writeString(context.getTempDirectory().toPath().resolve("index.jsp"), "x");
  }
}
