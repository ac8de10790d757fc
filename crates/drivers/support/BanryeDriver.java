import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Calls a method on each case of standard input. BanryeSettings says which. */
public final class BanryeDriver {
    /** More nodes than this form a cycle. */
    private static final int MOST_NODES = 1_000_000;
    private static final long ROW_NANOSECONDS = 20_000_000;

    private final String text;
    private int at;

    private BanryeDriver(String text) {
        this.text = text;
    }

    private boolean take(String mark) {
        while (text.charAt(at) == ',' || text.charAt(at) == ':') at++;
        boolean isThere = text.startsWith(mark, at);
        if (isThere) at += mark.length();
        return isThere;
    }

    /** A list, a map of a struct's fields, null, or else the value's text. */
    private Object value() {
        if (take("null")) return null;
        if (take("[")) {
            List<Object> items = new ArrayList<>();
            while (!take("]")) items.add(value());
            return items;
        }
        if (take("{")) {
            Map<Object, Object> fields = new HashMap<>();
            while (!take("}")) fields.put(value(), value());
            return fields;
        }
        StringBuilder word = new StringBuilder();
        if (!take("\"")) {
            while (at < text.length() && ",]}".indexOf(text.charAt(at)) < 0) word.append(text.charAt(at++));
            return word.toString();
        }
        for (char letter; (letter = text.charAt(at++)) != '"'; word.append(letter)) {
            if (letter != '\\') continue;
            letter = text.charAt(at++);
            if (letter == 'u') letter = (char) Integer.parseInt(text.substring(at, at += 4), 16);
            else if ("ntr".indexOf(letter) >= 0) letter = "\n\t\r".charAt("ntr".indexOf(letter));
        }
        return word.toString();
    }

    private static Field field(Class<?> kind, String name) throws Exception {
        Field field = kind.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static List<Field> fields(Class<?> kind) throws Exception {
        List<Field> fields = new ArrayList<>();
        for (Field own : kind.getDeclaredFields()) {
            if (!Modifier.isStatic(own.getModifiers()) && !own.isSynthetic()) fields.add(field(kind, own.getName()));
        }
        return fields;
    }

    private static Object make(Class<?> kind, Class<?>[] types, Object... arguments) throws Exception {
        Constructor<?> constructor = kind.getDeclaredConstructor(types);
        constructor.setAccessible(true);
        return constructor.newInstance(arguments);
    }

    private static String[] links(Class<?> kind) {
        String name = kind.getSimpleName();
        return name.equals("ListNode") ? new String[] {"next"} : name.equals("TreeNode") ? new String[] {"left", "right"} : null;
    }

    private static Object nodes(List<?> values, Class<?> kind) throws Exception {
        List<Object> nodes = new ArrayList<>();
        for (Object value : values) nodes.add(value == null ? null : make(kind, new Class<?>[] {int.class}, convert(value, int.class)));
        int taken = 1;
        for (Object node : nodes) {
            for (String link : links(kind)) if (node != null && taken < nodes.size()) field(kind, link).set(node, nodes.get(taken++));
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }

    private static Object struct(Map<?, ?> given, Class<?> kind) throws Exception {
        List<Field> fields = fields(kind);
        Class<?>[] types = new Class<?>[fields.size()];
        Object[] values = new Object[fields.size()];
        for (int nth = 0; nth < types.length; nth++) {
            types[nth] = fields.get(nth).getType();
            values[nth] = convert(given.get(fields.get(nth).getName()), fields.get(nth).getGenericType());
        }
        if (Arrays.stream(kind.getDeclaredConstructors()).allMatch(own -> own.getParameterCount() > 0)) return make(kind, types, values);
        Object made = make(kind, new Class<?>[0]);
        for (int nth = 0; nth < types.length; nth++) fields.get(nth).set(made, values[nth]);
        return made;
    }

    private static Object convert(Object value, Type type) throws Exception {
        Type[] parts = type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments() : null;
        Class<?> kind = (Class<?>) (parts == null ? type : ((ParameterizedType) type).getRawType());
        if (kind == Optional.class) return Optional.ofNullable(convert(value, parts[0]));
        if (value == null || kind == String.class) return value;
        if (value instanceof Map) return struct((Map<?, ?>) value, kind);
        if (value instanceof String) {
            String word = (String) value;
            if (kind == int.class || kind == Integer.class) return Integer.valueOf(word);
            if (kind == long.class || kind == Long.class) return Long.valueOf(word);
            if (kind == short.class || kind == Short.class) return Short.valueOf(word);
            if (kind == byte.class || kind == Byte.class) return Byte.valueOf(word);
            if (kind == char.class || kind == Character.class) return word.charAt(0);
            if (kind == boolean.class || kind == Boolean.class) return Boolean.valueOf(word);
            if (kind == float.class || kind == Float.class) return Float.valueOf(word);
            return Double.valueOf(word);
        }
        List<?> items = (List<?>) value;
        if (links(kind) != null) return nodes(items, kind);
        if (kind.isArray()) {
            Object array = Array.newInstance(kind.getComponentType(), items.size());
            for (int nth = 0; nth < items.size(); nth++) Array.set(array, nth, convert(items.get(nth), kind.getComponentType()));
            return array;
        }
        if (Map.class.isAssignableFrom(kind)) {
            Map<Object, Object> map = kind == TreeMap.class ? new TreeMap<>() : new HashMap<>();
            for (Object pair : items) map.put(convert(((List<?>) pair).get(0), parts[0]), convert(((List<?>) pair).get(1), parts[1]));
            return map;
        }
        Collection<Object> all = kind == TreeSet.class ? new TreeSet<>()
            : Set.class.isAssignableFrom(kind) ? new HashSet<>() : kind == LinkedList.class ? new LinkedList<>() : new ArrayList<>();
        for (Object item : items) all.add(convert(item, parts[0]));
        return all;
    }

    private static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || Character.isSurrogate(letter)) out.append(String.format("\\u%04x", (int) letter));
            else out.append(letter == '"' || letter == '\\' ? "\\" : "").append(letter);
        }
        return out.append('"').toString();
    }

    private static List<Object> values(Object first) throws Exception {
        List<Object> nodes = new ArrayList<>(List.of(first)), values = new ArrayList<>();
        for (int nth = 0; nth < nodes.size(); nth++) {
            if (nth > MOST_NODES) throw new IllegalStateException("the nodes that were returned form a cycle");
            Object node = nodes.get(nth);
            values.add(node == null ? null : field(node.getClass(), "val").get(node));
            if (node != null) for (String link : links(node.getClass())) nodes.add(field(node.getClass(), link).get(node));
        }
        while (values.get(values.size() - 1) == null) values.remove(values.size() - 1);
        return values;
    }

    private static String show(Object value) throws Exception {
        if (value instanceof Optional) return show(((Optional<?>) value).orElse(null));
        if (value instanceof CharSequence || value instanceof Character) return quoted(value.toString());
        if (value == null || value instanceof Number || value instanceof Boolean) return String.valueOf(value);
        if (links(value.getClass()) != null) return show(values(value));
        List<String> items = new ArrayList<>();
        if (value instanceof Map) {
            for (Map.Entry<?, ?> pair : ((Map<?, ?>) value).entrySet()) items.add(show(pair.getKey()) + ":" + show(pair.getValue()));
        } else if (value instanceof Collection) {
            for (Object item : (Collection<?>) value) items.add(show(item));
        } else if (value.getClass().isArray()) {
            for (int nth = 0; nth < Array.getLength(value); nth++) items.add(show(Array.get(value, nth)));
        } else {
            for (Field field : fields(value.getClass())) items.add(quoted(field.getName()) + ":" + show(field.get(value)));
        }
        boolean isList = value.getClass().isArray() || value instanceof Collection && (!(value instanceof Set) || items.isEmpty());
        return (isList ? "[" : "{") + String.join(",", items) + (isList ? "]" : "}");
    }

    /** Of those with the name and the number of parameters, one that is not private comes first. */
    private static Executable callee(Class<?> kind, int function) {
        boolean isConstructor = BanryeSettings.IS_CLASS && function == 0;
        Executable found = null;
        for (Executable own : isConstructor ? kind.getDeclaredConstructors() : kind.getDeclaredMethods()) {
            boolean fits = (isConstructor || own.getName().equals(BanryeSettings.METHODS[function]))
                && own.getParameterCount() == BanryeSettings.PLACES[function].length;
            if (fits && (found == null || Modifier.isPublic(own.getModifiers()))) found = own;
        }
        found.setAccessible(true);
        return found;
    }

    private static Object[] arguments(Executable callee, int function, Object values) throws Exception {
        Type[] types = callee.getGenericParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int nth = 0; nth < types.length; nth++) {
            arguments[nth] = convert(((List<?>) values).get(BanryeSettings.PLACES[function][nth]), types[nth]);
        }
        return arguments;
    }

    private static String call(Class<?> kind, Executable[] callees, List<Object> values) throws Exception {
        if (BanryeSettings.IS_CLASS) {
            List<?> names = (List<?>) values.get(0), lists = (List<?>) values.get(1);
            Object instance = ((Constructor<?>) callees[0]).newInstance(arguments(callees[0], 0, lists.get(0)));
            StringBuilder out = new StringBuilder("[null");
            for (int nth = 1; nth < names.size(); nth++) {
                int function = BanryeSettings.NAMES.lastIndexOf(names.get(nth));
                out.append(',').append(show(((Method) callees[function]).invoke(instance, arguments(callees[function], function, lists.get(nth)))));
            }
            return out + "]";
        }
        Object[] arguments = arguments(callees[0], 0, values);
        List<String> before = new ArrayList<>();
        for (int watched : BanryeSettings.WATCHED) before.add(show(arguments[watched]));
        Object instance = Modifier.isStatic(callees[0].getModifiers()) ? null : make(kind, new Class<?>[0]);
        Object result = ((Method) callees[0]).invoke(instance, arguments);
        String out = show(BanryeSettings.INSTEAD < 0 ? result : arguments[BanryeSettings.INSTEAD]);
        for (int nth = 0; nth < before.size(); nth++) {
            String after = show(arguments[BanryeSettings.WATCHED[nth]]);
            if (!after.equals(before.get(nth))) out += ", " + BanryeSettings.WATCHED_NAMES[nth] + " = " + after;
        }
        return out;
    }

    public static void main(String[] unused) throws Throwable {
        String[] lines = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n", -1);
        Class<?> kind = Class.forName(BanryeSettings.CLASS);
        Executable[] callees = new Executable[BanryeSettings.METHODS.length];
        for (int nth = 0; nth < callees.length; nth++) callees[nth] = callee(kind, nth);
        java.io.PrintStream results = System.out;
        long end = System.nanoTime() + ROW_NANOSECONDS;
        for (int start = 0; start + 1 < lines.length && (start == 0 || System.nanoTime() < end); start += BanryeSettings.LINES) {
            List<Object> values = new ArrayList<>();
            for (int nth = start; nth < start + BanryeSettings.LINES; nth++) {
                if (!lines[nth].isEmpty()) values.add(new BanryeDriver(lines[nth]).value());
            }
            String out;
            try {
                out = call(kind, callees, values);
            } catch (InvocationTargetException thrown) {
                Throwable cause = thrown.getCause();
                if (!BanryeSettings.CATCHES || cause instanceof OutOfMemoryError) throw cause;
                out = "fails " + cause.getClass().getSimpleName() + ": " + quoted(String.valueOf(cause.getMessage()));
            }
            results.print("\u001e\u0001" + out + "\n");
            results.flush();
        }
    }
}
