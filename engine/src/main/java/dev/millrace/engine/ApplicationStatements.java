package dev.millrace.engine;

import dev.millrace.catalog.Application;
import dev.millrace.catalog.Applications;
import dev.millrace.catalog.StoredJob;
import dev.millrace.catalog.StreamJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import dev.millrace.core.error.Suggestions;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.sql.tree.JobStatement;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.Property;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** CREATE, ALTER, DROP, USE, SHOW, LIST and DESCRIBE of applications. */
record ApplicationStatements(
        Applications applications, SessionState state, JobSupervisor jobs, Consumer<String> notices) {
    /** Checks JOBPROPERTIES or APPPROPERTIES, which are settings, and lays them over earlier ones. */
    static Map<String, String> settings(
            Map<String, String> earlier, List<Property> properties, Consumer<String> notices) {
        Map<String, String> settings = new LinkedHashMap<>(earlier);
        for (Property property : properties) {
            try {
                SettingKeys.check(property.key(), property.value()).ifPresent(notices);
            } catch (MillraceException e) {
                throw e.at(property.span());
            }
            settings.put(property.key(), property.value());
        }
        return settings;
    }

    static List<List<String>> describe(Map<String, String> settings) {
        return Secrets.mask(settings).entrySet().stream()
                .map(entry -> List.of(entry.getKey(), entry.getValue()))
                .toList();
    }

    Result execute(JobStatement.OnApplications statement) {
        if (statement instanceof JobStatement.ShowApplications show) {
            return Result.Rows.ofStrings(
                    List.of("application"),
                    names().stream()
                            .filter(name -> !show.onlyCurrent() || name.equals(state.application()))
                            .map(List::of)
                            .toList());
        } else if (statement instanceof JobStatement.ListApplications) {
            return list();
        } else if (statement instanceof JobStatement.DescribeApplication describe) {
            Application application = require(describe.name());
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("application", application.name()));
            rows.add(List.of(
                    "streamjobs",
                    applications.jobs(application.name()).stream()
                            .map(StreamJob::name)
                            .collect(Collectors.joining(", "))));
            rows.addAll(describe(application.properties()));
            return Result.Rows.ofStrings(List.of("key", "value"), rows);
        } else if (statement instanceof JobStatement.DropApplication drop) {
            return drop(drop);
        } else if (statement instanceof JobStatement.CreateApplication create) {
            create(create);
        } else if (statement instanceof JobStatement.AlterApplication alter) {
            Application before = require(alter.name());
            applications.save(
                    new Application(before.name(), settings(before.properties(), alter.properties(), notices)));
        } else {
            state.useApplication(
                    require(((JobStatement.UseApplication) statement).name()).name());
        }
        return Result.DONE;
    }

    private void create(JobStatement.CreateApplication create) {
        Application application =
                new Application(create.name().text(), settings(Map.of(), create.properties(), notices));
        Optional<Application> existing = applications.find(application.name());
        if (existing.isEmpty()) {
            applications.save(application);
        } else if (create.ifNotExists()) {
            return;
        } else if (existing.get().equals(application)) {
            notices.accept("The application " + application.name() + " already exists, as declared here.");
        } else {
            throw new MillraceException(
                    create.name().span(),
                    "the application " + application.name() + " already exists, with other properties",
                    "Change them with ALTER APPLICATION " + application.name() + " SET APPPROPERTIES.");
        }
    }

    private Result drop(JobStatement.DropApplication drop) {
        String name = drop.name().text();
        if (name.equals(Application.DEFAULT)) {
            throw new MillraceException(
                    drop.name().span(), "the application default cannot be dropped", "Drop its jobs instead.");
        } else if (applications.find(name).isEmpty()) {
            if (!drop.ifExists()) {
                notices.accept("There is no application " + name + " to drop.");
            }
            return Result.DONE;
        }
        List<StoredJob> started = jobs.of(name);
        if (!drop.cascade()
                && (!applications.jobs(name).isEmpty()
                        || started.stream().anyMatch(job -> job.status() == StoredJob.Status.RUNNING))) {
            throw new MillraceException(
                    drop.name().span(),
                    "the application " + name + " has jobs",
                    "Add CASCADE to stop them and drop them with it.");
        }
        List<Job> stopped = jobs.stop(started, state.settings());
        applications.remove(name);
        if (state.application().equals(name)) {
            state.useApplication(Application.DEFAULT);
            notices.accept("The current application is now default.");
        }
        return new Result.Ended(stopped);
    }

    private Result list() {
        List<List<String>> rows = new ArrayList<>();
        for (String name : names()) {
            long running = jobs.of(name).stream()
                    .filter(job -> jobs.live(job, state.settings()).isPresent())
                    .count();
            if (running > 0) {
                rows.add(List.of(name, Long.toString(running)));
            }
        }
        return Result.Rows.ofStrings(List.of("application", "running_jobs"), rows);
    }

    private Application require(Name name) {
        return applications
                .find(name.text())
                .orElseThrow(() -> new MillraceException(
                        name.span(),
                        "there is no application " + name.text(),
                        Suggestions.nearest(name.text(), names())
                                .map(nearest -> "Did you mean " + nearest + "?")
                                .orElse("Create it with CREATE APPLICATION.")));
    }

    private List<String> names() {
        return applications.all().stream().map(Application::name).toList();
    }
}
