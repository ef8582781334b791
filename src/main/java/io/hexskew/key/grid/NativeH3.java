package io.hexskew.key.grid;

import com.uber.h3core.H3Core;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.PrivilegedAction;
import java.util.Map;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import javax.security.auth.Subject;

/**
 * The JVM's one copy of H3.
 *
 * <p>H3's native library keeps the class loader that loaded it alive for good. On a session cluster
 * that would be each job's loader with all its classes, until the metaspace is full. So H3 gets a
 * loader of its own, which all jobs share and which must refer to none of theirs.
 */
final class NativeH3 {
  /** Jobs share no static field, but they do share the platform's registry of beans. */
  private static final String SHARED_AS = "io.hexskew:type=ClassLoader,name=h3-4";

  private static final Class<?> CORE = load();
  private static final Object INSTANCE = instance();

  private NativeH3() {}

  /** A method of {@link H3Core}, bound to the instance. */
  static MethodHandle method(String name, Class<?>... parameters) {
    try {
      return MethodHandles.publicLookup()
          .unreflect(CORE.getMethod(name, parameters))
          .bindTo(INSTANCE);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("H3 has no method " + name, e);
    }
  }

  /** Reads a field of H3's {@code LatLng}, which is known here only as an object. */
  static MethodHandle degrees(String field) {
    try {
      Class<?> latLng = CORE.getMethod("cellToLatLng", long.class).getReturnType();
      return MethodHandles.publicLookup()
          .findGetter(latLng, field, double.class)
          .asType(MethodType.methodType(double.class, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("H3's positions have no field " + field, e);
    }
  }

  private static Class<?> load() {
    if (H3Core.class.getClassLoader() == ClassLoader.getSystemClassLoader()) {
      return H3Core.class;
    }
    try {
      return sharedLoader().loadClass(H3Core.class.getName());
    } catch (JMException | ReflectiveOperationException e) {
      throw new LinkageError("Cannot load H3", e);
    }
  }

  private static Object instance() {
    try {
      return CORE.getMethod("newInstance").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot unpack or load H3's native library", e);
    }
  }

  private static ClassLoader sharedLoader() throws JMException, ReflectiveOperationException {
    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    ObjectName name = new ObjectName(SHARED_AS);
    try {
      // A bean of the JDK's own classes, since one of ours would hold this job's loader.
      beans.registerMBean(
          new StandardMBean(Map.entry(SHARED_AS, newLoader()), Map.Entry.class), name);
    } catch (InstanceAlreadyExistsException e) {
      // An earlier job's loader serves. The new one has opened nothing yet.
    }
    return (ClassLoader) beans.getAttribute(name, "Value");
  }

  /**
   * A URLClassLoader remembers the protection domains on the stack that made it, and each of those
   * holds its class loader. Made by a method handle under an empty context, it finds none.
   */
  @SuppressWarnings("removal")
  private static Object newLoader() throws ReflectiveOperationException {
    URL[] jar = {H3Core.class.getProtectionDomain().getCodeSource().getLocation()};
    MethodHandle constructor =
        MethodHandles.publicLookup()
            .findConstructor(
                URLClassLoader.class,
                MethodType.methodType(void.class, URL[].class, ClassLoader.class));
    PrivilegedAction<?> make =
        MethodHandleProxies.asInterfaceInstance(
            PrivilegedAction.class,
            MethodHandles.insertArguments(
                constructor, 0, jar, ClassLoader.getPlatformClassLoader()));
    return Subject.doAsPrivileged(null, make, null);
  }
}
