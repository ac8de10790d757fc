import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.*;
import java.util.*;

/** Serves many cases from one JVM. Each gets a new class loader, and so new static fields. */
public final class BanryeResident {
    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static final InputStream STDIN = new FileInputStream(FileDescriptor.in) {
        @Override public void close() {}
    };
    private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out) {
        @Override public void close() {}
    };

    /** Kotlin's library comes in the program's jar. It is loaded once, because it is large. */
    private static ClassLoader library;

    private static final class Loader extends ClassLoader {
        private final Path folder;

        Loader(Path folder) {
            super(ClassLoader.getSystemClassLoader().getParent());
            this.folder = folder;
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (library != null && name.startsWith("kotlin.")) return library.loadClass(name);
            // Asking the parent first for a class that it lacks costs an exception.
            if (!CLASSES.containsKey(name)) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            try {
                if (!CLASSES.containsKey(name)) {
                    CLASSES.put(name, Files.readAllBytes(folder.resolve(name.replace('.', '/') + ".class")));
                }
            } catch (IOException missing) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = CLASSES.get(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] arguments) throws Exception {
        InputStream requests = new FileInputStream("/dev/fd/198");
        OutputStream replies = new FileOutputStream("/dev/fd/199");
        PrintStream errors = System.err;
        // A program that calls System.exit ends this JVM, and its output must not be lost.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.flush()));
        Path classes = Paths.get(arguments[0]);
        if (!Files.isDirectory(classes)) {
            library = new URLClassLoader(new URL[] {classes.toUri().toURL()});
            classes = FileSystems.newFileSystem(classes, library).getPath("/");
        }
        // The real System.out is flushed at each line, which only a dialogue can tell.
        boolean flushes = System.getenv("BANRYE_DIALOGUE") != null;
        byte[] reply = new byte[8];
        replies.write(reply);
        while (requests.read() >= 0) {
            PrintStream output = new PrintStream(new BufferedOutputStream(STDOUT), flushes, "UTF-8");
            System.setIn(new BufferedInputStream(STDIN));
            System.setOut(output);
            System.setErr(errors);
            reply[0] = runCase(classes, arguments[1], Arrays.copyOfRange(arguments, 2, arguments.length));
            joinOtherThreads();
            output.flush();
            replies.write(reply);
        }
    }

    private static byte runCase(Path classes, String entry, String[] arguments) throws ReflectiveOperationException {
        try {
            Method main = new Loader(classes).loadClass(entry).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
            return 0;
        } catch (InvocationTargetException | ExceptionInInitializerError thrown) {
            System.err.print("Exception in thread \"main\" ");
            thrown.getCause().printStackTrace();
            return 1;
        }
    }

    private static void joinOtherThreads() throws InterruptedException {
        Thread[] threads = new Thread[Thread.activeCount() + 1];
        for (int count = Thread.enumerate(threads); count-- > 0; ) {
            if (threads[count] != Thread.currentThread() && !threads[count].isDaemon()) {
                threads[count].join();
            }
        }
    }
}
