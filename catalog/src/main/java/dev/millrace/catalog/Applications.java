package dev.millrace.catalog;

import java.util.List;
import java.util.Optional;

/** The part of the catalog that holds applications and their named jobs. Lists are in order of name. */
public final class Applications {
    private final Catalog catalog;

    Applications(Catalog catalog) {
        this.catalog = catalog;
    }

    public List<Application> all() {
        return catalog.read("SELECT json FROM applications ORDER BY name", Application.class);
    }

    public Optional<Application> find(String name) {
        return catalog.read("SELECT json FROM applications WHERE name = ?", Application.class, name).stream()
                .findAny();
    }

    /** Adds it, or replaces the one with its name. */
    public void save(Application application) {
        catalog.update(
                "INSERT INTO applications VALUES (?, ?) ON CONFLICT DO UPDATE SET json = excluded.json",
                application.name(),
                CatalogJson.write(application));
    }

    /** Its named jobs go with it. */
    public void remove(String name) {
        catalog.update("DELETE FROM applications WHERE name = ?", name);
    }

    public List<StreamJob> jobs(String application) {
        return catalog.read(
                "SELECT json FROM streamjobs WHERE application = ? ORDER BY name", StreamJob.class, application);
    }

    public Optional<StreamJob> job(String application, String name) {
        return catalog
                .read(
                        "SELECT json FROM streamjobs WHERE application = ? AND name = ?",
                        StreamJob.class,
                        application,
                        name)
                .stream()
                .findAny();
    }

    /** Adds it, or replaces the one with its name. Its application exists. */
    public void save(StreamJob job) {
        catalog.update(
                "INSERT INTO streamjobs VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET json = excluded.json",
                job.application(),
                job.name(),
                CatalogJson.write(job));
    }

    public void remove(StreamJob job) {
        catalog.update("DELETE FROM streamjobs WHERE application = ? AND name = ?", job.application(), job.name());
    }
}
