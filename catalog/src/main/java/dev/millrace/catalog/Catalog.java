package dev.millrace.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sqlite.SQLiteConfig;

/**
 * A home's databases, definitions and jobs, in one SQLite file. Every change is atomic, and durable when its method
 * returns. Properties may hold passwords, so only the file's owner can read it. Any thread may call it.
 */
public final class Catalog implements Definitions, AutoCloseable {
    /**
     * For each version, the steps from the one before. Version 2 also has entries of Flink SQL, which 1 cannot read, and
     * the jobs of version 3 name users' classes.
     */
    private static final List<List<String>> MIGRATIONS = List.of(
            List.of(
                    "CREATE TABLE databases (name TEXT PRIMARY KEY, comment TEXT NOT NULL)",
                    """
                    CREATE TABLE definitions (
                        database TEXT NOT NULL REFERENCES databases, name TEXT NOT NULL, json TEXT NOT NULL,
                        PRIMARY KEY (database, name))""",
                    "CREATE TABLE jobs (id TEXT PRIMARY KEY, json TEXT NOT NULL)",
                    "INSERT INTO databases VALUES ('default', '')"),
            List.of(
                    "CREATE TABLE applications (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
                    """
                    CREATE TABLE streamjobs (
                        application TEXT NOT NULL REFERENCES applications ON DELETE CASCADE, name TEXT NOT NULL,
                        json TEXT NOT NULL, PRIMARY KEY (application, name))""",
                    "INSERT INTO applications VALUES ('default', '{\"name\": \"default\", \"properties\": {}}')"),
            List.of("""
                    CREATE TABLE functions (
                        database TEXT NOT NULL REFERENCES databases ON DELETE CASCADE, name TEXT NOT NULL,
                        json TEXT NOT NULL, PRIMARY KEY (database, name))""", """
                    CREATE TABLE definition_classes (
                        database TEXT NOT NULL, name TEXT NOT NULL, json TEXT NOT NULL, PRIMARY KEY (database, name),
                        FOREIGN KEY (database, name) REFERENCES definitions ON DELETE CASCADE ON UPDATE CASCADE)""", keepIgnoring("definitions"), keepIgnoring("jobs")));

    private static final int VERSION = MIGRATIONS.size();

    private final Path file;
    private final Connection connection;

    /** Many statements search the jobs, and each job holds all its definitions, so its JSON is parsed only once. */
    private Map<String, StoredJob> jobsByJson = Map.of();

    private boolean jobsMayHaveChanged = true;

    private Catalog(Path file, Connection connection) {
        this.file = file;
        this.connection = connection;
    }

    /** Creates the file if it is missing. */
    public static Catalog open(Path file) {
        Catalog catalog;
        try {
            createPrivately(file);
            SQLiteConfig config = new SQLiteConfig();
            config.enforceForeignKeys(true);
            // Else a dropped stream's password would linger in the file's free pages.
            config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
            catalog = new Catalog(file, config.createConnection("jdbc:sqlite:" + file.toUri()));
        } catch (IOException | SQLException e) {
            throw unusable(file, e);
        }
        try {
            catalog.prepareSchema();
            return catalog;
        } catch (MillraceException e) {
            catalog.close();
            throw e;
        }
    }

    public List<Database> databases() {
        return query(
                "SELECT name, comment FROM databases ORDER BY name",
                row -> new Database(row.getString(1), row.getString(2)));
    }

    public void add(Database database) {
        update("INSERT INTO databases VALUES (?, ?)", database.name(), database.comment());
    }

    /** The database is empty. */
    public void removeDatabase(String name) {
        update("DELETE FROM databases WHERE name = ?", name);
    }

    @Override
    public Optional<Definition> find(ObjectName name) {
        return query(
                        "SELECT json FROM definitions WHERE database = ? AND name = ?",
                        json(Definition.class),
                        name.database(),
                        name.name())
                .stream()
                .findFirst();
    }

    @Override
    public List<ObjectName> names(String database) {
        return query(
                "SELECT name FROM definitions WHERE database = ? ORDER BY name",
                row -> new ObjectName(database, row.getString(1)),
                database);
    }

    /** Those of every database, in order of name. */
    public List<Definition> definitions() {
        return query("SELECT json FROM definitions ORDER BY database, name", json(Definition.class));
    }

    /** The name is free, and its database exists. */
    public void add(Definition definition) {
        ObjectName name = definition.name();
        update("INSERT INTO definitions VALUES (?, ?, ?)", name.database(), name.name(), CatalogJson.write(definition));
    }

    /** The new definition may have another name. */
    public void replace(ObjectName name, Definition definition) {
        update(
                "UPDATE definitions SET database = ?, name = ?, json = ? WHERE database = ? AND name = ?",
                definition.name().database(),
                definition.name().name(),
                CatalogJson.write(definition),
                name.database(),
                name.name());
    }

    public void remove(ObjectName name) {
        update("DELETE FROM definitions WHERE database = ? AND name = ?", name.database(), name.name());
    }

    public Applications applications() {
        return new Applications(this);
    }

    public UserClasses userClasses() {
        return new UserClasses(this);
    }

    /** Oldest first. */
    public synchronized List<StoredJob> jobs() {
        if (jobsMayHaveChanged) {
            Map<String, StoredJob> latest = new LinkedHashMap<>();
            query("SELECT json FROM jobs ORDER BY rowid", this::jobIn)
                    .forEach(job -> latest.put(job.getKey(), job.getValue()));
            jobsByJson = latest;
            jobsMayHaveChanged = false;
        }
        return List.copyOf(jobsByJson.values());
    }

    /** Adds a job, or replaces the one with its id. */
    public void save(StoredJob job) {
        updateJobs(
                "INSERT INTO jobs VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET json = excluded.json",
                job.id(),
                CatalogJson.write(job));
    }

    /** The new job may have another id. */
    public void replaceJob(String id, StoredJob job) {
        updateJobs("UPDATE jobs SET id = ?, json = ? WHERE id = ?", job.id(), CatalogJson.write(job), id);
    }

    public void removeJob(String id) {
        updateJobs("DELETE FROM jobs WHERE id = ?", id);
    }

    @Override
    public synchronized void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw unusable(file, e);
        }
    }

    /** Up to version 2 these properties had no effect, so such a table has rows in files, and such a job has no jar. */
    private static String keepIgnoring(String table) {
        return """
                UPDATE %s SET json = replace(replace(replace(replace(json,
                    '"kafka.decoder":', '"ignored.kafka.decoder":'),
                    '"output":"custom"', '"ignored.output":"custom"'),
                    '"output":"Custom"', '"ignored.output":"Custom"'),
                    '"output":"CUSTOM"', '"ignored.output":"CUSTOM"')
                """.formatted(table);
    }

    /** SQLite gives its journal the same permissions. */
    private static void createPrivately(Path file) throws IOException {
        if (Files.notExists(file)
                && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
    }

    private void prepareSchema() {
        int version = query("PRAGMA user_version", row -> row.getInt(1)).get(0);
        if (version > VERSION) {
            throw new MillraceException(
                    "the catalog %s was written by a newer Millrace: it has version %d, and this one reads up to %d"
                            .formatted(file, version, VERSION),
                    "Use the newer Millrace, or another home.");
        } else if (version < VERSION) {
            try (Statement statement = connection.createStatement()) {
                connection.setAutoCommit(false);
                for (List<String> steps : MIGRATIONS.subList(version, VERSION)) {
                    for (String step : steps) {
                        statement.executeUpdate(step);
                    }
                }
                statement.executeUpdate("PRAGMA user_version = " + VERSION);
                connection.commit();
                connection.setAutoCommit(true);
            } catch (SQLException e) {
                throw unusable(file, e);
            }
        }
    }

    private synchronized <T> List<T> query(String sql, RowReader<T> reader, String... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet rows = bind(statement, parameters).executeQuery()) {
            List<T> values = new ArrayList<>();
            while (rows.next()) {
                values.add(reader.read(rows));
            }
            return values;
        } catch (SQLException e) {
            throw unusable(file, e);
        } catch (JsonProcessingException e) {
            // Jackson's own message may quote a secret.
            throw unusable(file, new IOException("an entry is damaged"));
        }
    }

    private Map.Entry<String, StoredJob> jobIn(ResultSet row) throws SQLException, JsonProcessingException {
        String json = row.getString(1);
        StoredJob known = jobsByJson.get(json);
        return Map.entry(json, known != null ? known : CatalogJson.read(json, StoredJob.class));
    }

    private synchronized void updateJobs(String sql, String... parameters) {
        jobsMayHaveChanged = true;
        update(sql, parameters);
    }

    <T> List<T> read(String sql, Class<T> type, String... parameters) {
        return query(sql, json(type), parameters);
    }

    synchronized void update(String sql, String... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters).executeUpdate();
        } catch (SQLException e) {
            throw unusable(file, e);
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, String... parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setString(i + 1, parameters[i]);
        }
        return statement;
    }

    private static <T> RowReader<T> json(Class<T> type) {
        return row -> CatalogJson.read(row.getString(1), type);
    }

    private static MillraceException unusable(Path file, Exception cause) {
        return new MillraceException(
                null,
                "cannot use the catalog " + file + ": " + cause.getMessage(),
                "Check the file's permissions and the disk's free space, or restore it from a backup.",
                cause);
    }

    private interface RowReader<T> {
        T read(ResultSet row) throws SQLException, JsonProcessingException;
    }
}
