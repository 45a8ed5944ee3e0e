package dev.millrace.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement about jobs or applications. Names are those of the current application's jobs. */
public sealed interface JobStatement {
    /** What START does with the position and state that a job has. */
    enum From {
        WHERE_IT_STOPPED,
        /** DISCARD STATE. */
        POSITION_ALONE,
        EARLIEST,
        LATEST
    }

    /** A statement about applications themselves. */
    sealed interface OnApplications extends JobStatement {}

    /** CREATE STREAMJOB. */
    record Create(Name name, boolean orReplace, boolean ifNotExists, String sql, List<Property> properties)
            implements JobStatement {}

    /** ALTER STREAMJOB … SET JOBPROPERTIES. */
    record Alter(Name name, List<Property> properties) implements JobStatement {}

    /** DROP STREAMJOB. */
    record Drop(Name name, boolean ifExists) implements JobStatement {}

    /** DESCRIBE STREAMJOB with a name or an id. */
    record Describe(Name job) implements JobStatement {}

    /** SHOW STREAMJOBS, which gives definitions. */
    record Show() implements JobStatement {}

    /** LIST STREAMJOBS, which gives the jobs that have been started. */
    record ListJobs() implements JobStatement {}

    /** START STREAMJOB, or with no name START STREAMJOBS. */
    record Start(@Nullable Name name, From from) implements JobStatement {}

    /** STOP STREAMJOB with a name or an id, in the letter case written. */
    record Stop(Name job) implements JobStatement {}

    /** STOP STREAMJOB ALL, or STOP STREAMJOBS. */
    record StopAll() implements JobStatement {}

    /** CREATE APPLICATION. */
    record CreateApplication(Name name, boolean ifNotExists, List<Property> properties) implements OnApplications {}

    /** ALTER APPLICATION … SET APPPROPERTIES. */
    record AlterApplication(Name name, List<Property> properties) implements OnApplications {}

    /** DROP APPLICATION. */
    record DropApplication(Name name, boolean ifExists, boolean cascade) implements OnApplications {}

    /** USE APPLICATION. */
    record UseApplication(Name name) implements OnApplications {}

    /** DESCRIBE APPLICATION. */
    record DescribeApplication(Name name) implements OnApplications {}

    /** SHOW APPLICATIONS, or SHOW CURRENT APPLICATION. */
    record ShowApplications(boolean onlyCurrent) implements OnApplications {}

    /** LIST APPLICATIONS, which gives those with running jobs. */
    record ListApplications() implements OnApplications {}
}
