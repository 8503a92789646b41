// Made by `npm run types`. Do not edit.
export interface paths {
    "/api/v1/stations/{id}/outlook": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The chance of a wet night, and the outlook's record at this station. */
        get: operations["get_outlook"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/fields/{id}/ahead": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tonight's outlook with what it would do to the field, and the days ahead by the forecast. */
        get: operations["get_ahead"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/alerts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The open alerts, worst first, or the closed ones, last first. */
        get: operations["list_alerts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/alerts/{id}/acknowledge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Hear no more of an alert until it rises or clears. */
        post: operations["acknowledge_alert"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/alerts/{id}/snooze": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Hear no more of an alert for some hours, unless it rises, and then be reminded. */
        post: operations["snooze_alert"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/channels": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The quantities that a station may measure. */
        get: operations["list_channels"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/stations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Add a station ahead of its first reading. */
        post: operations["add_station"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/stations/{id}/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make a token that may only send the station's lines. It is named after the station. */
        post: operations["add_station_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/ways-in": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Where a device can reach this hub. */
        get: operations["get_ways_in"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/stations/{id}/arrival": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What the station's last lines hold. */
        get: operations["get_arrival"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stations/{id}/exclusions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A station's exclusions, earliest first. */
        get: operations["list_exclusions"];
        put?: never;
        /** Strike out a channel for a range, so that a neighbour's file can fill it. Hours and risk follow. */
        post: operations["add_exclusion"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stations/{id}/exclusions/{exclusion}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Take an exclusion back, so that its values count again. */
        delete: operations["delete_exclusion"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/fields": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The fields with their advice, worst first. */
        get: operations["list_fields"];
        put?: never;
        /** Add a field. Its id is made from its name. */
        post: operations["add_field"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/fields/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A field with its advice. */
        get: operations["get_field"];
        put?: never;
        post?: never;
        /** Delete a field with its records and risk. With `with_records=false`, a field that has records is refused. */
        delete: operations["delete_field"];
        options?: never;
        head?: never;
        /** Change or confirm a field. Dates after an ended season start the next, and that season is kept. */
        patch: operations["change_field"];
        trace?: never;
    };
    "/api/v1/fields/{id}/seasons": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A field's past seasons, newest first. */
        get: operations["list_past_seasons"];
        put?: never;
        /** Start an ended field's next season. The last one is kept as a field of its own, with its records. */
        post: operations["start_next_season"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/fields/{id}/moves": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Move a field to another station from a date. Before it, the field keeps the old station's hours. */
        post: operations["move_field"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/fields/{id}/moves/last": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Take back a field's last move. */
        delete: operations["undo_move"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/crops": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The crops, except any whose file is wrong. */
        get: operations["list_crops"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/crops/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A crop's stages, the targets of its records, and the choices that a field has. */
        get: operations["get_crop"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Whether the hub is up, and how each part is doing.
         * @description It answers 200 to anyone while the database can be read, which suits a container's health check.
         */
        get: operations["get_health"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Metrics in Prometheus's text format, read from the database, so that any process can serve them. */
        get: operations["get_metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stations/{id}/series": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A channel over up to 20 years, in about 1,000 steps that keep the extremes.
         * @description By default it ends with the station's last reading, and spans a day.
         */
        get: operations["get_series"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stations/{id}/hours": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A station's hours as stored, oldest first. An hour with no reading has no item. */
        get: operations["list_hours"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/export/{table}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The same CSV as `dewline export`, streamed.
         * @description Dates are in the stations' zone, or in the hub's if they have several.
         */
        get: operations["export_csv"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/uploads": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a file of up to 64 MiB as the body. Nothing is imported yet. */
        post: operations["add_upload"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/uploads/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** How far its import has come. */
        get: operations["get_upload"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/uploads/{id}/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** The file as it would be understood with these options, or the options that it still needs. */
        post: operations["preview_upload"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/uploads/{id}/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Start the import. It goes on after this reply. */
        post: operations["import_upload"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/imports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The imported files, newest first. */
        get: operations["list_imports"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/imports/{id}/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** An import as it would be read again with these options, or the options that it still needs. */
        post: operations["preview_reread"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/imports/{id}/reread": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Read an import again from its stored lines, to gain what was not read before, such as rain. */
        post: operations["reread_import"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/imports/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Take an import back, with all that was derived from it. */
        delete: operations["undo_import"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stations/{id}/lines": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send lines, in any format that a serial port may send.
         * @description The reply comes once they are on the disk. A retry with the same `Idempotency-Key` header is stored once.
         */
        post: operations["send_lines"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What the caller may do. */
        get: operations["get_session"];
        put?: never;
        /** Log in, and get a cookie. */
        post: operations["log_in"];
        /** End this browser's login. */
        delete: operations["log_out"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/password": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Set the password. This browser stays logged in, and every other must log in again. */
        post: operations["change_password"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/pipeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every asset and job, and so the graph. */
        get: operations["get_pipeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Asset events. */
        get: operations["list_events"];
        put?: never;
        /** Announce that an asset has been updated. */
        post: operations["emit_event"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/events/{id}/lineage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Follow an event back, through runs and their events, to the readings and records behind it. */
        get: operations["get_lineage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/fields/{id}/lineage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Follow a field's advice back to the readings and records behind it. */
        get: operations["get_field_lineage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The runs that have ended. */
        get: operations["list_runs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What a run printed and logged. */
        get: operations["get_run_log"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{name}/run": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Ask a worker for one run, even of a paused job. */
        post: operations["run_job"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{name}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Start no more runs. The job's events are kept. */
        post: operations["pause_job"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{name}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Let a paused job run again. */
        post: operations["resume_job"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{name}/backfill": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Have a worker run this job alone over a range. `/pipeline` shows the progress. */
        post: operations["backfill_job"];
        /** Drop what is left of the job's backfill. */
        delete: operations["cancel_backfill"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{name}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The events that a failed run left. Each later run gets them again. */
        get: operations["list_failed_events"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{name}/discard": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give events that a failed run left to no more runs of this job. */
        post: operations["discard_events"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/fields/{id}/records": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A field's records, newest first. With `all`, also the stages that setting the field's `stage` recorded. */
        get: operations["list_records"];
        put?: never;
        /** Add a record. The risk follows. */
        post: operations["add_record"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/records/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Delete a record. */
        delete: operations["delete_record"];
        options?: never;
        head?: never;
        /** Correct a record. */
        patch: operations["change_record"];
        trace?: never;
    };
    "/api/v1/fields/{id}/season": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Each model's value, total and level for each day, over two years at most. By default, the newest. */
        get: operations["get_season"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/fields/{id}/models/{model}/days/{date}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One model's verdict on one day, and the hours just as it saw them. */
        get: operations["get_day"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The settings that can be changed while the hub runs. */
        get: operations["get_settings"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Change some of them. Null for both times turns quiet hours off. */
        patch: operations["change_settings"];
        trace?: never;
    };
    "/api/internal/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The tokens, without their secrets. */
        get: operations["list_tokens"];
        put?: never;
        /** Make a token for the API. */
        post: operations["add_token"];
        /** Stop a token from working, at once. */
        delete: operations["revoke_token"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/backup": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make a backup, and send it. It is the file that `dewline backup` makes. */
        post: operations["download_backup"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stations/{id}/rename": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give a station another id. Its tokens go on working, and so does a bridge that sends under the old id. */
        post: operations["rename_station"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stations/{id}/contents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What would go with a station if it were deleted. */
        get: operations["get_station_contents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stations/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A station's settings and health. */
        get: operations["get_station"];
        put?: never;
        post?: never;
        /** Delete a station, and say what went with it. One that has anything is refused without `with_data=true`. */
        delete: operations["delete_station"];
        options?: never;
        head?: never;
        /** Change a station's settings. What they alter is worked out again. */
        patch: operations["change_station"];
        trace?: never;
    };
    "/api/v1/stations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The stations, by id or worst first: the silent ones, then those with warnings, then the rest. */
        get: operations["list_stations"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stations/{id}/latest": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A station's newest reading, however old. */
        get: operations["get_latest"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/stations/{id}/lines": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The last lines from a station's serial port. */
        get: operations["list_lines"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stations/{id}/calibrations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A station's calibrations, oldest first. */
        get: operations["list_calibrations"];
        put?: never;
        /**
         * Calibrate a channel, in place of any calibration of it from the same time. Hours and risk follow.
         * @description With `replace=false`, a channel that is calibrated already needs `since`.
         */
        post: operations["add_calibration"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/stations/{id}/uncalibrated": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Each channel's last value as its sensor gave it. */
        get: operations["list_uncalibrated"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stations/{id}/calibrations/{calibration}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Take a calibration back. */
        delete: operations["delete_calibration"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/alerts/delivery": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The targets, how sending to each is going, and the settings for alerts. */
        get: operations["get_alert_delivery"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/alerts/targets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Add a target. It is told of the open alerts. */
        post: operations["add_alert_target"];
        /** Remove a target, with what waits for it. */
        delete: operations["remove_alert_target"];
        options?: never;
        head?: never;
        /** Give a target another name. */
        patch: operations["rename_alert_target"];
        trace?: never;
    };
    "/api/internal/alerts/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a test now, to one target or to all. The answer may take 45 seconds. */
        post: operations["send_test_alert"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/fields/{id}/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Infection periods, rain, sprays and the cover that each gave. By default, four weeks and the forecast. */
        get: operations["get_timeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/fields/{id}/report": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Each disease's uncovered infection periods, and the sprays that the advice called for beside weekly ones. */
        get: operations["get_report"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/today": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Fields worst first, with their stations' readings and problems. Only a search finds past seasons. */
        get: operations["get_today"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/internal/stations/{id}/now": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A station with its latest reading, trends and totals. */
        get: operations["get_station_now"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/fields/{id}/water": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The advice on irrigation, and the balance day by day over two years at most. By default, the newest. */
        get: operations["get_water"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/openapi.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** This document. */
        get: operations["get_openapi"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** AddedCalibration */
        AddedCalibration: {
            id: number;
            /** @enum {string} */
            channel: "temperature" | "humidity" | "soil" | "light" | "rain" | "leaf_wetness" | "wind" | "solar";
            /** @description It holds from then, or from the start, until the channel's next. */
            since: string | null;
            offset: number | null;
            zero: number | null;
            full: number | null;
            per_tip: number | null;
            /** @description The channel's calibration from the same time, which is now deleted. */
            replaced: components["schemas"]["Calibration"] | null;
        };
        /** AddedTarget */
        AddedTarget: {
            name: string;
            /** @description For ntfy. It is not shown again. */
            subscription: components["schemas"]["Subscription"] | null;
        };
        /** Alert */
        Alert: {
            id: number;
            /** @enum {string} */
            kind: "risk" | "scouting" | "cover" | "forecast" | "dry_soil" | "irrigation" | "silent" | "sensor" | "hub";
            station: string | null;
            field: string | null;
            /**
             * @description The level that the alert holds.
             * @enum {string}
             */
            level: "low" | "unknown" | "moderate" | "high";
            /**
             * @description The level as last seen, which may be lower or unknown.
             * @enum {string}
             */
            current: "low" | "unknown" | "moderate" | "high";
            title: string;
            lines: string[];
            /** @description The dashboard's page for it. */
            page: string;
            /** Format: date-time */
            since: string;
            closed: string | null;
            /** @description It closed because the trouble was over, and not just as its field ended, say. */
            cleared: boolean;
            acknowledged: string | null;
            snoozed_until: string | null;
        };
        /** AlertDelivery */
        AlertDelivery: {
            targets: components["schemas"]["AlertTarget"][];
            /** @description Whether any target does. */
            works: boolean;
            /** @description Those of these two jobs that are. */
            paused: ("alerts" | "deliver")[];
            quiet_from: string | null;
            quiet_to: string | null;
            quiet_now: boolean;
            digest_at: string | null;
            dry_soil: number | null;
            heartbeat: boolean;
            /** @description Where the links in notifications lead. */
            link: string;
            /** @description They open only on the hub's own computer. */
            link_is_local: boolean;
        };
        /** AlertTarget */
        AlertTarget: {
            name: string;
            /** @description That of its URL. The rest is never shown. */
            scheme: string;
            /** @description Where it is set, if it cannot be changed here. */
            origin: ("file" | "environment") | null;
            /** @description A test or an alert has reached it, and nothing has failed since. */
            works: boolean;
            delivered: string | null;
            tested: string | null;
            test_passed: boolean | null;
            failures: number;
            problem: string | null;
            waiting: number;
            dropped: number;
        };
        /** AlertTest */
        AlertTest: {
            targets: components["schemas"]["TriedTarget"][];
        };
        /** Arrival */
        Arrival: {
            /** @description Why the last lines from the station gave no reading. */
            problem: string | null;
            /** @description Empty unless those lines are a console's. */
            console: components["schemas"]["ConsoleChannel"][];
        };
        /** Asset */
        Asset: {
            uri: string;
            name: string;
            /** @description Seconds after an event for which it is not `stale`. */
            fresh_for: number | null;
            updated: string | null;
            last_event: number | null;
            stale: boolean;
            producers: string[];
            consumers: string[];
            /** @description Set if a job needs it and nothing updates it. */
            problem: string | null;
        };
        /**
         * AssetStep
         * @description The events of one asset in a lineage. `job`, `run` and `time` are those of the newest.
         */
        AssetStep: {
            asset: string;
            name: string;
            job: string | null;
            run: number | null;
            /** Format: date-time */
            time: string;
            events: number;
            periods: components["schemas"]["ChangedPeriod"][];
            /** @description Periods left out. */
            more: number;
        };
        /** Backfill */
        Backfill: {
            /** @description The body that started it. Post that again to go on after a failure. */
            request: {
                [key: string]: string | null;
            };
            pieces: number;
            done: number;
            /** @description Why the next piece failed. */
            error: string | null;
        };
        /**
         * BridgeReport
         * @description The last report that the station's bridge sent.
         */
        BridgeReport: {
            /** @default null */
            host: string | null;
            /** @default null */
            port: string | null;
            /** @default null */
            problem: string | null;
            /**
             * @description Lines that it has yet to send.
             * @default null
             */
            backlog: number | null;
            /** @default null */
            dropped: number | null;
            /** @default null */
            reconnects: number | null;
        };
        /** Calibration */
        Calibration: {
            id: number;
            /** @enum {string} */
            channel: "temperature" | "humidity" | "soil" | "light" | "rain" | "leaf_wetness" | "wind" | "solar";
            /** @description It holds from then, or from the start, until the channel's next. */
            since: string | null;
            offset: number | null;
            zero: number | null;
            full: number | null;
            per_tip: number | null;
        };
        /** ChangedPeriod */
        ChangedPeriod: {
            station: string;
            field: string | null;
            zone: string | null;
            /** @description Null, like `stop` and `zone`, if the station has no hours in what the event names. */
            start: string | null;
            stop: string | null;
            text: string;
        };
        /** Channel */
        Channel: {
            id: string;
            name: string;
            unit: string;
            low: number;
            high: number;
            /**
             * @description How an hour sums it up.
             * @enum {string}
             */
            summary: "mean" | "sum";
            decimals: number;
            calibration: ("offset" | "two_points" | "per_tip") | null;
            max_offset: number | null;
            /** @description For `per_tip`: the mm of a tip until the gauge is calibrated. */
            per_tip: number | null;
            /** @description For `two_points`: where to read the counts at 0 % and at 100 %. */
            points: components["schemas"]["Named"][];
        };
        /** ChartPoint */
        ChartPoint: {
            /** Format: date-time */
            time: string;
            temperature: number | null;
            humidity: number | null;
        };
        /** ColumnSource */
        ColumnSource: {
            channel: string;
            label: string;
            unit: string;
        };
        /** ConsoleChannel */
        ConsoleChannel: {
            /** @enum {string} */
            channel: "temperature" | "humidity" | "soil" | "light" | "rain" | "leaf_wetness" | "wind" | "solar";
            chosen: string | null;
            sensors: components["schemas"]["ConsoleSensor"][];
        };
        /** ConsoleSensor */
        ConsoleSensor: {
            /** @description Its name in the console's uploads, and in the station's `columns`. */
            key: string;
            /** @enum {string} */
            kind: "outdoor" | "extra" | "tipping" | "piezo";
            number: number | null;
            heard: boolean;
            /** @description Its last value, in the channel's unit. A gauge has none. */
            value: number | null;
        };
        /** Crop */
        Crop: {
            id: string;
            name: string;
            limits: string | null;
            stages: components["schemas"]["Named"][];
            /** @description Whether grain or seed makes a difference. */
            has_uses: boolean;
            targets: components["schemas"]["Targets"];
            leads: components["schemas"]["Lead"][];
            /** @description Empty if no model of the crop heeds the cultivar's resistance. */
            resistances: components["schemas"]["Named"][];
            has_maturity_groups: boolean;
            soils: components["schemas"]["Named"][];
            /** @description Those that this crop can have. */
            record_kinds: components["schemas"]["RecordKind"][];
            spray_kinds: components["schemas"]["Named"][];
        };
        /**
         * DayDetail
         * @description The wet threshold is that of the night which ends on this day.
         */
        DayDetail: {
            /** @description The humidity from which leaves count as wet: the threshold in force. */
            wet_rh: number;
            /**
             * @description Where that threshold comes from.
             * @enum {string}
             */
            wet_rule: "learning" | "learnt" | "by_hand";
            /** @description What the sensor reads in fog, once that is learnt. */
            fog_rh: number | null;
            /** @description The foggy nights that it has learnt from. */
            fog_nights: number;
            /** @description The leaf wetness from which an hour is wet. */
            wet_leaf: number;
            /** @description All of this in a grower's words. */
            wetness: string;
            verdict: components["schemas"]["RiskDay"] | null;
            reason: string | null;
            notes: string[];
            /** @description Null for a count, which has no hours. */
            from: string | null;
            to: string | null;
            /** @description Those that have passed, missing ones too. */
            hours: components["schemas"]["ModelHour"][];
        };
        /** DayLevel */
        DayLevel: {
            /** Format: date */
            date: string;
            /** @enum {string} */
            level: "low" | "unknown" | "moderate" | "high";
        };
        /** Discard */
        Discard: {
            events: number[] | "all";
        };
        /** Discarded */
        Discarded: {
            discarded: number;
        };
        /**
         * DryHours
         * @description The last dry hours before the next infection period that no spray covers.
         */
        DryHours: {
            summary: string;
            target: string;
            /** @description Null if no dry spell comes first. */
            from: string | null;
            to: string | null;
            /** Format: date-time */
            infection_from: string;
            /** Format: date-time */
            infection_to: string;
        };
        /** Emitted */
        Emitted: {
            id: number;
        };
        /** Event */
        Event: {
            id: number;
            asset: string;
            /** Format: date-time */
            time: string;
            extra: {
                [key: string]: unknown;
            };
            /** @description The run that emitted it, if one did. */
            source: components["schemas"]["Source"] | null;
        };
        /** Exclusion */
        Exclusion: {
            id: number;
            /** @enum {string} */
            channel: "temperature" | "humidity" | "soil" | "light" | "rain" | "leaf_wetness" | "wind" | "solar";
            /** Format: date-time */
            from: string;
            /** @description Null while the sensor is still broken. */
            to: string | null;
            /** @description The imported files that it strikes, besides the station's live readings. */
            files: string[];
            /** @description What is struck out, and what fills its place. */
            summary: string;
        };
        /** FailedEvents */
        FailedEvents: {
            /** @description Oldest first. */
            items: components["schemas"]["Event"][];
            total: number;
        };
        /** Field */
        Field: {
            id: string;
            name: string;
            station: string;
            zone: string;
            crop: string;
            crop_name: string;
            /** @description Until it is, `planted` follows the station's first reading, and there is no `harvest`. */
            confirmed: boolean;
            /** @description Its station has sent readings, not just had files imported. Only then can it go stale. */
            live: boolean;
            planted: string | null;
            harvest: string | null;
            /** @description That of the latest stage record since planting. */
            stage: string | null;
            growth_stage: components["schemas"]["GrowthStage"] | null;
            /** @enum {string} */
            use: "grain" | "seed";
            /** @description The model that was chosen to lead a target. Other targets have the crop's own. */
            leads: {
                [key: string]: string;
            };
            /** @enum {string} */
            resistance: "susceptible" | "moderately-susceptible" | "moderately-resistant";
            maturity_group: number | null;
            /** @description Its texture. */
            soil: string | null;
            /** @description Oldest first. */
            moves: components["schemas"]["Move"][];
            /** @description For a past season that was kept, the field that went on from it. */
            season_of: string | null;
            /** @enum {string} */
            status: "growing" | "not_planted" | "ended";
            /** @description Null outside the season. */
            level: ("low" | "unknown" | "moderate" | "high") | null;
            /** @description The one thing to say first. */
            headline: string;
            action: string;
            reason: string;
            notes: string[];
            /** @description For a field with only imported data, its last complete day. */
            as_of: string | null;
            /** @description Its station has been quiet for too long. */
            stale: boolean;
            good_to: string | null;
            /** @description Worst first. The first gives the field its level, action and reason. */
            targets: components["schemas"]["TargetRisk"][];
            /** @description Worst first. */
            models: components["schemas"]["ModelRisk"][];
            /** @description When to irrigate. Null with no soil, and out of season. */
            water: components["schemas"]["WaterAdvice"] | null;
        };
        /** FieldAhead */
        FieldAhead: {
            outlook: components["schemas"]["Outlook"];
            effect: components["schemas"]["OutlookEffect"] | null;
            forecast: components["schemas"]["Forecast"];
        };
        /**
         * FieldChange
         * @description What is left out stays as it is. Giving `harvest` confirms a field.
         *
         *     `stage` records one, and null deletes the season's. `station` is for the whole season, so it undoes every move.
         */
        FieldChange: {
            name?: string;
            station?: string;
            crop?: string;
            /** Format: date */
            planted?: string;
            /** Format: date */
            harvest?: string;
            stage?: string | null;
            /** @enum {string} */
            use?: "grain" | "seed";
            /** @description A model for each target to change. Null goes back to the crop's own, for one target or for all. */
            leads?: {
                [key: string]: string | null;
            } | null;
            resistance?: ("susceptible" | "moderately-susceptible" | "moderately-resistant") | null;
            maturity_group?: number | null;
            soil?: string | null;
        };
        /**
         * FileColumn
         * @description A column of a table, a JSON key or a label.
         */
        FileColumn: {
            /** @description Its name in `columns`, as in `KEY=temperature,KEY=humidity,KEY=-`. */
            key: string;
            /** @description As written. It is empty in a table with no header. */
            name: string;
            /** @description The first few, as written. */
            values: string[];
            /** @description The channel that it is read as, or `time`. */
            role: string | null;
        };
        /**
         * FileSensor
         * @description One of several in a file.
         */
        FileSensor: {
            /** @description Its name in `sensor`, which may list several with commas. */
            name: string;
            lines: number;
            /** @description By channel, its first value as written. */
            first: {
                [key: string]: string;
            };
        };
        /** Forecast */
        Forecast: {
            /** @enum {string} */
            state: "ready" | "off" | "waiting" | "stale";
            summary: string;
            fetched: string | null;
            /** @description Why the last fetch failed. */
            problem: string | null;
            /** @description From today up to five days on. Empty unless ready. */
            days: components["schemas"]["ForecastDay"][];
            dry_hours: components["schemas"]["DryHours"] | null;
            credit: components["schemas"]["ForecastCredit"];
        };
        /**
         * ForecastCredit
         * @description To be shown, with both links, beside anything drawn from the forecast.
         */
        ForecastCredit: {
            text: string;
            /** @default https://open-meteo.com/ */
            url: string;
            /** @default https://creativecommons.org/licenses/by/4.0/ */
            licence_url: string;
        };
        /** ForecastDay */
        ForecastDay: {
            date: string;
            /**
             * @description The worst target's, with its stage, cover and counts.
             * @enum {string}
             */
            level: "low" | "unknown" | "moderate" | "high";
            /**
             * @description By the weather alone.
             * @enum {string}
             */
            pressure: "low" | "unknown" | "moderate" | "high";
            headline: string;
            reason: string;
            /** @description Worst first. */
            targets: components["schemas"]["ForecastTarget"][];
            models: components["schemas"]["ForecastModel"][];
            /** @description In mm, over the calendar day. For today, what is still to come. Null if unknown. */
            rain: number | null;
        };
        /** ForecastModel */
        ForecastModel: {
            id: string;
            title: string;
            value: number | null;
            total: number | null;
            /** @enum {string} */
            level: "low" | "unknown" | "moderate" | "high";
        };
        /** ForecastTarget */
        ForecastTarget: {
            id: string;
            name: string;
            /** @enum {string} */
            level: "low" | "unknown" | "moderate" | "high";
            /**
             * @description What the weather alone says.
             * @enum {string}
             */
            pressure: "low" | "unknown" | "moderate" | "high";
            headline: string;
            /**
             * @description With the forecast's rain counted.
             * @enum {string}
             */
            cover: "none" | "covered" | "ended";
            covered_until: string | null;
        };
        /** Graph */
        Graph: {
            /** @description The zone of the cron lines. */
            zone: string;
            assets: components["schemas"]["Asset"][];
            /** @description Each after those that trigger it. */
            jobs: components["schemas"]["Job"][];
        };
        /**
         * GrowthStage
         * @description The last stage recorded, unless the estimate has run on past it.
         */
        GrowthStage: {
            id: string;
            name: string;
            /** @description A stage record confirms or corrects it. */
            estimated: boolean;
            /** @description The day of its record. */
            since: string | null;
            reason: string;
        };
        /** Health */
        Health: {
            /**
             * @default up
             * @constant
             */
            status: "up";
            /** @description Only for a caller who may read. */
            hub: components["schemas"]["HubHealth"] | null;
        };
        /**
         * Hour
         * @description Calibrated, and without the single values that a check flagged.
         */
        Hour: {
            /** Format: date-time */
            time: string;
            temperature_min: number | null;
            temperature_max: number | null;
            /** @description Reached for a quarter of the hour. */
            temperature_q3: number | null;
            humidity_min: number | null;
            humidity_max: number | null;
            humidity_median: number | null;
            wet: boolean | null;
            /** @description What decided `wet`: a leaf sensor, rain, or humidity. */
            wet_from: ("sensor" | "rain" | "humidity") | null;
            /** @description The humidity threshold that was in force. */
            wet_rh: number | null;
            temperature_coverage: number;
            humidity_coverage: number;
            /** @description Temperature and humidity are those of a dead sensor. */
            stuck: boolean;
            /** @description Live streams overlap and disagree, so the models do not use it. */
            doubtful: boolean;
            /** @description The models use this hour's temperature. */
            temperature_counts: boolean;
            /** @description The models use its humidity, and a `wet` that comes from it. */
            humidity_counts: boolean;
            /** @description The models use its rain. */
            rain_counts: boolean;
            temperature: number | null;
            humidity: number | null;
            soil: number | null;
            light: number | null;
            rain: number | null;
            leaf_wetness: number | null;
            wind: number | null;
            solar: number | null;
        };
        /** Hours */
        Hours: {
            items: components["schemas"]["Hour"][];
            /** @description The `from` of the next page, if there is one. */
            next: string | null;
        };
        /** HubHealth */
        HubHealth: {
            /** @enum {string} */
            transport: "direct" | "rabbitmq";
            /** @enum {string} */
            live_store: "sqlite" | "redis";
            database_bytes: number;
            wal_bytes: number;
            disk_free_bytes: number;
            /** @description Messages from the broker that were no raw event. */
            set_aside: number;
            /** @description Those on the hub's own machine. */
            bridges: components["schemas"]["LocalBridge"][];
            notices: components["schemas"]["Notice"][];
        };
        /** HubSettings */
        HubSettings: {
            language: string;
            /** @enum {string} */
            units: "c" | "f";
            /** @description As in 21:00, in the hub's zone. */
            quiet_from: string | null;
            quiet_to: string | null;
            origins: components["schemas"]["Origins"];
        };
        /** HubSettingsChange */
        HubSettingsChange: {
            language?: string;
            /** @enum {string} */
            units?: "c" | "f";
            quiet_from?: string | null;
            quiet_to?: string | null;
        };
        /** Import */
        Import: {
            id: number;
            file: string;
            station: string;
            /** Format: date-time */
            imported: string;
            first_reading: string | null;
            last_reading: string | null;
            lines: number;
            rejected: number;
            /** @description For the first few rejected lines. */
            reasons: components["schemas"]["Rejection"][];
            /** @description Why it may not be outdoor weather, or may be misread. */
            warnings: string[];
            /** @description The zone that its times were taken to be in. Null if they state their own. */
            tz: string | null;
            /** @description The option that it was read with. */
            columns: string | null;
        };
        /**
         * ImportOptions
         * @description Those of `dewline replay`. What is left out is left to the file.
         */
        ImportOptions: {
            /** @default null */
            tz?: string | null;
            /** @default null */
            columns?: string | null;
            /** @default null */
            start?: string | null;
            /** @default null */
            date_order?: ("dmy" | "mdy" | "ymd") | null;
            /** @default null */
            units?: ("c" | "f" | "mixed") | null;
            /** @default null */
            scale?: ("counts" | "percent") | null;
            /** @default null */
            interval?: string | null;
            /** @default null */
            sensor?: string | null;
            /** @default null */
            station?: string | null;
            /** @default null */
            crop?: string | null;
            /** @default null */
            sheet?: string | null;
        };
        /**
         * ImportSummary
         * @description What a file was taken to be. `stored`, `duplicate`, `ignored` and `rejected` add up to `lines`.
         */
        ImportSummary: {
            /** @description The import, once it is stored. */
            id: number | null;
            file: string;
            station: string;
            /** @description The one that is read, if the file names it. */
            sensor: string | null;
            format: string;
            columns: components["schemas"]["ColumnSource"][];
            /** @description The labels of numbers that are not read. */
            unused: string[];
            /** @description Why a channel that the file seems to have is not read, and how to have it read. */
            notes: string[];
            /** @description Where the times come from. */
            time: string;
            /** @description The zone that they are taken to be in, in words. */
            zone: string;
            first_reading: string | null;
            last_reading: string | null;
            readings: number;
            /** @description Impossible or unreadable values. */
            blanked: number;
            lines: number;
            stored: number;
            duplicate: number;
            ignored: number;
            rejected: number;
            /** @description For the first few rejected lines. */
            reasons: components["schemas"]["Rejection"][];
            /** @description Why it may not be outdoor weather, or may be misread. */
            warnings: string[];
            /** @description What the station already has for the same days, and which source is used there. */
            overlaps: string[];
        };
        /** Job */
        Job: {
            name: string;
            description: string;
            /** @description A condition on assets, written with & and |. */
            schedule: string | null;
            cron: string | null;
            /** @description In seconds. */
            min_interval: number;
            /** @description URIs, like `inlets` and `outlets`. */
            triggers: string[];
            inlets: string[];
            outlets: string[];
            paused: boolean;
            /** @description Since the last success. */
            failures: number;
            last_run: components["schemas"]["Run"] | null;
            why: components["schemas"]["Why"];
            /** @description True for the user's own jobs, which run in a process of their own. */
            isolated: boolean;
            /** @description One that is unfinished. */
            backfill: components["schemas"]["Backfill"] | null;
        };
        /**
         * Lead
         * @description A target that has more than one model.
         */
        Lead: {
            id: string;
            name: string;
            models: components["schemas"]["Named"][];
            /** @description The model that leads unless a field chooses another. */
            usual: string | null;
        };
        /**
         * LevelCounts
         * @description The fields that match the search.
         */
        LevelCounts: {
            /** @default 0 */
            high: number;
            /** @default 0 */
            moderate: number;
            /** @default 0 */
            unknown: number;
            /** @default 0 */
            low: number;
            /** @default 0 */
            out_of_season: number;
        };
        /**
         * Lineage
         * @description An event and what led to it, newest first.
         */
        Lineage: {
            events: components["schemas"]["Event"][];
            runs: components["schemas"]["Step"][];
            /** @description The same by asset, with the stations, fields and hours that changed. */
            steps: components["schemas"]["AssetStep"][];
            /** @description False if some of it has been pruned, or did not fit the limit. */
            complete: boolean;
        };
        /** LocalBridge */
        LocalBridge: {
            station: string;
            running: boolean;
            port: string | null;
            problem: string | null;
            last_line: string | null;
            backlog: number;
            dropped: number;
        };
        /** Log[Event] */
        Log_Event_: {
            items: components["schemas"]["Event"][];
            /** @description The `before` of the next page, if there may be one. */
            next: number | null;
        };
        /** Log[Run] */
        Log_Run_: {
            items: components["schemas"]["Run"][];
            /** @description The `before` of the next page, if there may be one. */
            next: number | null;
        };
        /** Login */
        Login: {
            password: string;
        };
        /** ModelHour */
        ModelHour: {
            /** Format: date-time */
            time: string;
            temperature: number | null;
            /** @description The median, which is what `wet_rh` is compared with. */
            humidity: number | null;
            wet: boolean | null;
            /** @description What decided `wet`: a leaf sensor, rain, or humidity. */
            wet_from: ("sensor" | "rain" | "humidity") | null;
            rain: number | null;
            leaf_wetness: number | null;
            /** @description A short gap, filled from the hours beside it. */
            filled: boolean;
        };
        /** ModelRisk */
        ModelRisk: {
            id: string;
            /** @description The pest or disease. */
            name: string;
            /** @description The same, with the method where a crop has two for it. */
            title: string;
            /** @description disease, pest, growth or scouting. */
            kind: string;
            /** @description What a spray must be against to bear on it. */
            target: string;
            unit: string;
            /** @description Its values, totals and thresholds are degree-days, always in °C. */
            degree_days: boolean;
            source: string;
            region: string | null;
            limits: string | null;
            /** @description Its days run from noon to noon. */
            wetness: boolean;
            thresholds: components["schemas"]["Threshold"][];
            /** @enum {string} */
            level: "low" | "unknown" | "moderate" | "high";
            action: string;
            reason: string;
            /** @description How complete the data was, what the sensor's error would do, and the like. */
            notes: string[];
            date: string | null;
            value: number | null;
            total: number | null;
            /** @description The total has gaps in it. */
            at_least: boolean;
            /** @description The readings have not reached the end of the day. */
            provisional: boolean;
            /** @description The level could change within the sensor's error. */
            uncertain: boolean;
            /** @description The date of the next milestone. */
            projected: string | null;
            /** @description The end of the last hour that the model has seen. */
            good_to: string | null;
            /** @description The level comes from a scouting count. */
            counted: boolean;
            stale: boolean;
            /** @description The last week. */
            recent: components["schemas"]["DayLevel"][];
        };
        /** ModelSeason */
        ModelSeason: {
            id: string;
            /** @description The pest or disease. */
            name: string;
            /** @description The same, with the method where a crop has two for it. */
            title: string;
            /** @description disease, pest, growth or scouting. */
            kind: string;
            /** @description What a spray must be against to bear on it. */
            target: string;
            unit: string;
            /** @description Its values, totals and thresholds are degree-days, always in °C. */
            degree_days: boolean;
            source: string;
            region: string | null;
            limits: string | null;
            /** @description Its days run from noon to noon. */
            wetness: boolean;
            thresholds: components["schemas"]["Threshold"][];
            /** @description The records that bear on this model, like `biofixes`. */
            sprays: string[];
            biofixes: string[];
            days: components["schemas"]["RiskDay"][];
        };
        /** Move */
        Move: {
            /** Format: date */
            date: string;
            /** @description The one that the field left, whose hours it keeps before that date. */
            station: string;
        };
        /** Named */
        Named: {
            id: string;
            name: string;
        };
        /**
         * Need
         * @description An option without which the file cannot be read for certain.
         */
        Need: {
            /** @description One of the import's options. */
            option: string;
            reason: string;
            example: string;
            /** @description The option's possible values. For `columns`: the labels, or the roles for `column`. */
            choices: string[];
            /** @description For `columns`, the channels that are in question. */
            channels: string[];
            /** @description The key of a column whose unit is in question. Answer with `KEY=CHOICE` in `columns`. */
            column: string | null;
        };
        /** NewBackfill */
        NewBackfill: {
            /** @default null */
            from?: string | null;
            /**
             * @description A time, which is left out, or a date, which is included.
             * @default null
             */
            to?: string | null;
            /** @default null */
            station?: string | null;
        };
        /** NewCalibration */
        NewCalibration: {
            /** @enum {string} */
            channel: "temperature" | "humidity" | "soil" | "light" | "rain" | "leaf_wetness" | "wind" | "solar";
            /** @default null */
            since?: string | null;
            /**
             * @description For a channel that is calibrated by an offset: what to add.
             * @default null
             */
            offset?: number | null;
            /**
             * @description For one that is calibrated by two points: the counts at 0 %.
             * @default null
             */
            zero?: number | null;
            /**
             * @description The counts at 100 %.
             * @default null
             */
            full?: number | null;
            /**
             * @description For a rain gauge that sends tips: the mm of each.
             * @default null
             */
            per_tip?: number | null;
            /**
             * @description Of `zero` and `full`: counts, unless the sensor sends percent.
             * @enum {string}
             */
            scale?: "counts" | "percent";
        };
        /** NewEvent */
        NewEvent: {
            /** @description A URI, or a name that one asset has. */
            asset: string;
            extra?: {
                [key: string]: unknown;
            };
        };
        /** NewExclusion */
        NewExclusion: {
            channel: string;
            /**
             * @description An ISO 8601 date or time, in the station's zone unless it has an offset.
             * @example 2025-03-14
             * @example 2025-03-14T18:30
             */
            from: string;
            /**
             * @description A date is included. Leave it out for an open end.
             * @default null
             */
            to?: string | null;
        };
        /** NewField */
        NewField: {
            name: string;
            station: string;
            crop: string;
            /** Format: date */
            planted: string;
            /**
             * Format: date
             * @description The last day on which the field gets advice.
             */
            harvest: string;
            stage?: string | null;
            /** @enum {string} */
            use?: "grain" | "seed";
            /** @description A model for each target to change. Null goes back to the crop's own, for one target or for all. */
            leads?: {
                [key: string]: string | null;
            } | null;
            resistance?: ("susceptible" | "moderately-susceptible" | "moderately-resistant") | null;
            maturity_group?: number | null;
            soil?: string | null;
        };
        /** NewId */
        NewId: {
            id: string;
        };
        /** NewMove */
        NewMove: {
            station: string;
            /**
             * Format: date
             * @description The first day of the new station's hours.
             */
            from: string;
        };
        /**
         * NewRecord
         * @description By default it is dated today, a spray has the present time, and a count has the field's stage.
         *
         *     The crop lists the targets, and the parts of each kind.
         */
        NewRecord: {
            /** Format: date */
            date?: string;
            targets?: string[];
            value?: number | null;
            /**
             * @description Of the `value` of rain or irrigation: mm unless given.
             * @enum {string}
             */
            unit?: "mm" | "in";
            stage?: string | null;
            note?: string;
            time?: string | null;
            product?: string | null;
            spray_kind?: ("protectant" | "systemic") | null;
            days?: number | null;
            /** @enum {string} */
            kind: "spray" | "count" | "biofix" | "note" | "stage" | "rain" | "irrigation";
        };
        /** NewStation */
        NewStation: {
            id: string;
            /**
             * @description By default the hub's.
             * @default null
             */
            zone?: string | null;
        };
        /** NewTarget */
        NewTarget: {
            name: string;
            /** @enum {string} */
            kind: "ntfy" | "telegram" | "email" | "apprise";
            /** @default null */
            secret?: string | null;
            /** @default null */
            server?: string | null;
            /** @default null */
            chat?: string | null;
            /** @default null */
            account?: string | null;
            /** @default null */
            to?: string | null;
        };
        /** NewToken */
        NewToken: {
            name: string;
            read_only: boolean;
        };
        /**
         * NextSeason
         * @description What is left out stays as in the last season, except what belongs to a crop that changes.
         */
        NextSeason: {
            name?: string;
            station?: string;
            crop?: string;
            /** Format: date */
            planted: string;
            /** Format: date */
            harvest: string;
            stage?: string | null;
            /** @enum {string} */
            use?: "grain" | "seed";
            /** @description A model for each target to change. Null goes back to the crop's own, for one target or for all. */
            leads?: {
                [key: string]: string | null;
            } | null;
            resistance?: ("susceptible" | "moderately-susceptible" | "moderately-resistant") | null;
            maturity_group?: number | null;
            soil?: string | null;
        };
        /**
         * Notice
         * @description A finding: something to check.
         */
        Notice: {
            /** @description Names the trouble, and stays the same while it lasts. */
            kind: string;
            /** @enum {string} */
            severity: "warning" | "hint";
            text: string;
        };
        /**
         * Origins
         * @description Where each is set, if it cannot be changed here.
         */
        Origins: {
            language: ("file" | "environment") | null;
            units: ("file" | "environment") | null;
            quiet_hours: ("file" | "environment") | null;
            password: ("file" | "environment") | null;
        };
        /** Outlook */
        Outlook: {
            /** @enum {string} */
            state: "ready" | "later" | "learning" | "no_skill" | "no_readings";
            /** @description The chance in words, or why there is none. */
            summary: string;
            /** @description The day on whose noon the night ends. This and the next three are null unless ready. */
            date: string | null;
            /** @description Of six or more wet hours from noon to noon, from 0 to 1. */
            probability: number | null;
            base_rate: number | null;
            grounds: string | null;
            record: components["schemas"]["OutlookRecord"] | null;
        };
        /**
         * OutlookEffect
         * @description The field's level at noon, if the rest of the night is wet and if it is dry.
         */
        OutlookEffect: {
            /** @enum {string} */
            if_wet: "low" | "unknown" | "moderate" | "high";
            /** @enum {string} */
            if_dry: "low" | "unknown" | "moderate" | "high";
            summary: string;
        };
        /**
         * OutlookNight
         * @description What the outlook would have said that evening, and what came.
         */
        OutlookNight: {
            date: string;
            probability: number;
            base_rate: number;
            wet: boolean;
        };
        /**
         * OutlookRecord
         * @description Over the last year, each night predicted from the nights before it only.
         */
        OutlookRecord: {
            nights: number;
            /** @description Above 0, it beats the rate of the previous 30 days; 1 is perfect. */
            brier_skill: number | null;
            summary: string;
            /** @description The last 30, oldest first. */
            recent: components["schemas"]["OutlookNight"][];
        };
        /** Page[Alert] */
        Page_Alert_: {
            items: components["schemas"]["Alert"][];
            total: number;
            /** @description The `offset` of the next page, if there is one. */
            next: number | null;
        };
        /** Page[Calibration] */
        Page_Calibration_: {
            items: components["schemas"]["Calibration"][];
            total: number;
            /** @description The `offset` of the next page, if there is one. */
            next: number | null;
        };
        /** Page[Channel] */
        Page_Channel_: {
            items: components["schemas"]["Channel"][];
            total: number;
            /** @description The `offset` of the next page, if there is one. */
            next: number | null;
        };
        /** Page[Crop] */
        Page_Crop_: {
            items: components["schemas"]["Crop"][];
            total: number;
            /** @description The `offset` of the next page, if there is one. */
            next: number | null;
        };
        /** Page[Exclusion] */
        Page_Exclusion_: {
            items: components["schemas"]["Exclusion"][];
            total: number;
            /** @description The `offset` of the next page, if there is one. */
            next: number | null;
        };
        /** Page[Field] */
        Page_Field_: {
            items: components["schemas"]["Field"][];
            total: number;
            /** @description The `offset` of the next page, if there is one. */
            next: number | null;
        };
        /** Page[Import] */
        Page_Import_: {
            items: components["schemas"]["Import"][];
            total: number;
            /** @description The `offset` of the next page, if there is one. */
            next: number | null;
        };
        /** Page[PastSeason] */
        Page_PastSeason_: {
            items: components["schemas"]["PastSeason"][];
            total: number;
            /** @description The `offset` of the next page, if there is one. */
            next: number | null;
        };
        /** Page[Record] */
        Page_Record_: {
            items: components["schemas"]["Record"][];
            total: number;
            /** @description The `offset` of the next page, if there is one. */
            next: number | null;
        };
        /** Page[Station] */
        Page_Station_: {
            items: components["schemas"]["Station"][];
            total: number;
            /** @description The `offset` of the next page, if there is one. */
            next: number | null;
        };
        /** Page[TodayField] */
        Page_TodayField_: {
            items: components["schemas"]["TodayField"][];
            total: number;
            /** @description The `offset` of the next page, if there is one. */
            next: number | null;
        };
        /** PasswordChange */
        PasswordChange: {
            /**
             * @description If there is one.
             * @default
             */
            current?: string;
            new: string;
        };
        /** PastSeason */
        PastSeason: {
            /** @description That of the field which holds it. */
            id: string;
            name: string;
            crop: string;
            crop_name: string;
            /** Format: date */
            planted: string;
            /** Format: date */
            harvest: string;
        };
        /** Period */
        Period: {
            /** Format: date-time */
            from: string;
            /** Format: date-time */
            to: string;
        };
        /**
         * PestNow
         * @description A rule of thumb on the last few minutes. It is no part of the field's level.
         */
        PestNow: {
            id: string;
            name: string;
            source: string;
            /** @description From 0 to 100. */
            score: number | null;
            /** @enum {string} */
            level: "low" | "unknown" | "moderate" | "high";
            reason: string;
        };
        /**
         * Point
         * @description One step. Flagged values are not in `mean`, `min` or `max`. A point without them is a gap in the line.
         */
        Point: {
            /** Format: date-time */
            time: string;
            mean: number | null;
            min: number | null;
            max: number | null;
            /** @description A quality check left out values in this step. */
            flagged: boolean;
            /** @description Their mean, where it is known. */
            flagged_value: number | null;
        };
        /** Preview */
        Preview: {
            needs: components["schemas"]["Need"][];
            /** @description None until any sensor or sheet has been chosen. */
            columns: components["schemas"]["FileColumn"][];
            /** @description None unless there are several. */
            sensors: components["schemas"]["FileSensor"][];
            /** @description None while there are `needs`. Then one, or several for an export of raw lines. */
            parts: components["schemas"]["PreviewPart"][];
        };
        /**
         * PreviewPart
         * @description Its counts are those that storing would give if nothing were a duplicate.
         */
        PreviewPart: {
            /** @description The import, once it is stored. */
            id: number | null;
            file: string;
            station: string;
            /** @description The one that is read, if the file names it. */
            sensor: string | null;
            format: string;
            columns: components["schemas"]["ColumnSource"][];
            /** @description The labels of numbers that are not read. */
            unused: string[];
            /** @description Why a channel that the file seems to have is not read, and how to have it read. */
            notes: string[];
            /** @description Where the times come from. */
            time: string;
            /** @description The zone that they are taken to be in, in words. */
            zone: string;
            first_reading: string | null;
            last_reading: string | null;
            readings: number;
            /** @description Impossible or unreadable values. */
            blanked: number;
            lines: number;
            stored: number;
            duplicate: number;
            ignored: number;
            rejected: number;
            /** @description For the first few rejected lines. */
            reasons: components["schemas"]["Rejection"][];
            /** @description Why it may not be outdoor weather, or may be misread. */
            warnings: string[];
            /** @description What the station already has for the same days, and which source is used there. */
            overlaps: string[];
            /** @description The zone to show its times in. */
            tz: string;
            rows: components["schemas"]["PreviewRow"][];
            /** @description Questions that may be left open. Their columns are then not read, as `notes` say. */
            offers: components["schemas"]["Need"][];
            /** @description Some hundreds of readings from all over the file, in order of time. */
            chart: components["schemas"]["ChartPoint"][];
        };
        /** PreviewRow */
        PreviewRow: {
            n: number;
            /** Format: date-time */
            time: string;
            /** @description By label, the values in another form, such as a rain counter. */
            as_given: {
                [key: string]: number | null;
            };
            temperature: number | null;
            humidity: number | null;
            soil: number | null;
            light: number | null;
            soil_raw: number | null;
            light_raw: number | null;
            rain: number | null;
            leaf_wetness: number | null;
            leaf_wetness_raw: number | null;
            wind: number | null;
            solar: number | null;
        };
        /** Problem */
        Problem: {
            title: string;
            status: number;
            /** @description The cause, and what to do about it. */
            detail: string;
            /**
             * @description The kind of problem, for a program to act on.
             * @example login_needed
             */
            code: string;
        };
        /** RawLine */
        RawLine: {
            n: number;
            /** Format: date-time */
            time: string;
            /** @description Bytes that are not printable UTF-8 are written as backslash escapes. */
            text: string;
        };
        /** RawLines */
        RawLines: {
            /** @description Newest first. */
            items: components["schemas"]["RawLine"][];
        };
        /**
         * Reading
         * @description Calibrated, except the raw counts. A value that this reading lacks is null, never an earlier one.
         */
        Reading: {
            /** Format: date-time */
            time: string;
            station: string;
            /** @description Set when the station's clock was not synchronised. */
            clock: "unsynced" | null;
            temperature: number | null;
            humidity: number | null;
            soil: number | null;
            light: number | null;
            soil_raw: number | null;
            light_raw: number | null;
            rain: number | null;
            leaf_wetness: number | null;
            leaf_wetness_raw: number | null;
            wind: number | null;
            solar: number | null;
        };
        /**
         * ReadingOptions
         * @description Those of `dewline replay`. What is left out is left to the file.
         */
        ReadingOptions: {
            /** @default null */
            tz?: string | null;
            /** @default null */
            columns?: string | null;
            /** @default null */
            start?: string | null;
            /** @default null */
            date_order?: ("dmy" | "mdy" | "ymd") | null;
            /** @default null */
            units?: ("c" | "f" | "mixed") | null;
            /** @default null */
            scale?: ("counts" | "percent") | null;
            /** @default null */
            interval?: string | null;
            /** @default null */
            sensor?: string | null;
        };
        /** Record */
        Record: {
            id: number;
            field: string;
            /** @enum {string} */
            kind: "spray" | "count" | "biofix" | "note" | "stage" | "rain" | "irrigation";
            /** Format: date */
            date: string;
            /** @description What a spray was against, what was counted, or the models of a biofix. */
            targets: string[];
            /** @description A count, or mm of rain or irrigation. */
            value: number | null;
            /** @description Of a stage record, or at the time of a count. */
            stage: string | null;
            /** @description The crop that was seen at `stage`. Null if a count only took the field's stage. */
            stage_of: string | null;
            note: string;
            /** @description Of a spray, by the station's clock. */
            time: string | null;
            product: string | null;
            /** @description A spray that has none counts as a protectant. */
            spray_kind: ("protectant" | "systemic") | null;
            /** @description The label's interval, if it was given. */
            days: number | null;
            /** @description The record in one line, without its date or note. */
            summary: string;
        };
        /**
         * RecordChange
         * @description What is left out stays as it is, except that a new `date` drops the old `time`.
         */
        RecordChange: {
            /** Format: date */
            date?: string;
            targets?: string[];
            value?: number | null;
            /**
             * @description Of the `value` of rain or irrigation: mm unless given.
             * @enum {string}
             */
            unit?: "mm" | "in";
            stage?: string | null;
            note?: string;
            time?: string | null;
            product?: string | null;
            spray_kind?: ("protectant" | "systemic") | null;
            days?: number | null;
        };
        /** RecordKind */
        RecordKind: {
            id: string;
            name: string;
            /** @description The keys that it takes, besides `date` and `note`. */
            parts: string[];
        };
        /** Rejection */
        Rejection: {
            line: number;
            reason: string;
            /** @description The raw line, or its beginning. */
            text: string;
        };
        /**
         * Reread
         * @description How an import's readings differ from before.
         */
        Reread: {
            id: number;
            file: string;
            station: string;
            readings: number;
            new_readings: number;
            lost_readings: number;
            /** @description To another time. */
            moved_readings: number;
            /** @description For each channel, a number of values, as are `changed` and `lost`. */
            gained: {
                [key: string]: number;
            };
            changed: {
                [key: string]: number;
            };
            lost: {
                [key: string]: number;
            };
            /** @description The labels of numbers that are still not read. */
            unused: string[];
            summary: string;
        };
        /**
         * RereadOptions
         * @description What is left out stays as it was when the file was imported.
         */
        RereadOptions: {
            /** @default null */
            tz?: string | null;
            /** @default null */
            columns?: string | null;
            /** @default null */
            start?: string | null;
            /** @default null */
            date_order?: ("dmy" | "mdy" | "ymd") | null;
            /** @default null */
            units?: ("c" | "f" | "mixed") | null;
            /** @default null */
            scale?: ("counts" | "percent") | null;
            /** @default null */
            interval?: string | null;
            /** @default null */
            sensor?: string | null;
            /**
             * @description Go ahead even if readings are lost or move in time.
             * @default false
             */
            force?: boolean;
        };
        /** RiskDay */
        RiskDay: {
            /** Format: date */
            date: string;
            /** @description That day's. */
            value: number | null;
            /** @description The model's running figure. */
            total: number | null;
            /** @enum {string} */
            level: "low" | "unknown" | "moderate" | "high";
            /** @description The total has gaps in it. */
            at_least: boolean;
            /** @description The readings have not reached the end of the day. */
            provisional: boolean;
            /** @description Nor has the clock. */
            in_progress: boolean;
        };
        /** Run */
        Run: {
            id: number;
            job: string;
            /** @enum {string} */
            cause: "assets" | "cron" | "manual" | "backfill";
            /** @enum {string} */
            state: "success" | "skipped" | "failed" | "interrupted";
            /** Format: date-time */
            started: string;
            /** Format: date-time */
            finished: string;
            /** @description The error, or the reason for a skip. */
            message: string;
            /** @description How many it was given. */
            events: number;
            has_log: boolean;
        };
        /** RunLog */
        RunLog: {
            /** @description What the run printed and logged, with its traceback. The middle of a long one is left out. */
            text: string;
            /** @description For a run of a backfill, its piece. */
            periods: components["schemas"]["ChangedPeriod"][];
        };
        /** Season */
        Season: {
            models: components["schemas"]["ModelSeason"][];
        };
        /** SeasonReport */
        SeasonReport: {
            /** @description The diseases. */
            targets: components["schemas"]["TargetReport"][];
            method: string;
        };
        /**
         * Seen
         * @description The latest count of one thing.
         */
        Seen: {
            /** @description The id of what was counted. */
            name: string;
            /** Format: date */
            date: string;
            value: number;
            /** @enum {string} */
            level: "low" | "unknown" | "moderate" | "high";
            reason: string;
        };
        /** SensorValue */
        SensorValue: {
            /** @enum {string} */
            channel: "temperature" | "humidity" | "soil" | "light" | "rain" | "leaf_wetness" | "wind" | "solar";
            /** Format: date-time */
            time: string;
            value: number;
            /** @description Of a channel that is calibrated by two points. */
            scale: ("counts" | "percent") | null;
            /** @description Those that an uncalibrated 0 % and 100 % stand for. */
            counts: [
                number,
                number
            ] | null;
        };
        /** SensorValues */
        SensorValues: {
            items: components["schemas"]["SensorValue"][];
        };
        /** Series */
        Series: {
            station: string;
            zone: string;
            /** @enum {string} */
            channel: "temperature" | "humidity" | "soil" | "light" | "rain" | "leaf_wetness" | "wind" | "solar";
            /** Format: date-time */
            from: string;
            /** Format: date-time */
            to: string;
            /** @enum {string} */
            source: "readings" | "hours";
            /** @description In seconds. */
            step: number;
            points: components["schemas"]["Point"][];
        };
        /** Session */
        Session: {
            /** @description `local`: the hub has no password. */
            via: ("local" | "login" | "token") | null;
            may_read: boolean;
            may_write: boolean;
            /** @description The hub's own, like `units`, for a browser that has chosen none. */
            language: string;
            /** @enum {string} */
            units: "c" | "f";
            /** @description The hub's. */
            zone: string | null;
        };
        /** Snooze */
        Snooze: {
            /** @description 0 ends a snooze. */
            hours: number;
        };
        /** Source */
        Source: {
            job: string;
            run: number;
        };
        /** Station */
        Station: {
            /** @description The humidity from which leaves count as wet: the threshold in force. */
            wet_rh: number;
            /**
             * @description Where that threshold comes from.
             * @enum {string}
             */
            wet_rule: "learning" | "learnt" | "by_hand";
            /** @description What the sensor reads in fog, once that is learnt. */
            fog_rh: number | null;
            /** @description The foggy nights that it has learnt from. */
            fog_nights: number;
            /** @description The leaf wetness from which an hour is wet. */
            wet_leaf: number;
            /** @description All of this in a grower's words. */
            wetness: string;
            id: string;
            zone: string;
            /** @description With `units` and `scale`, how to read another sketch's live lines. */
            columns: string | null;
            units: string | null;
            scale: string | null;
            latitude: number | null;
            longitude: number | null;
            /** @description Metres above sea level. */
            elevation: number | null;
            /** @description Whether its latitude and longitude, once it has both, are sent for a forecast. */
            forecast: boolean;
            /** @description The MQTT topic filter whose messages are its lines. */
            topic: string | null;
            simulated: boolean;
            /** @enum {string} */
            state: "live" | "silent" | "imported" | "waiting";
            /** @description Those that it has measured. */
            channels: ("temperature" | "humidity" | "soil" | "light" | "rain" | "leaf_wetness" | "wind" | "solar")[];
            /** @description The labels of values on its live port that are not read. */
            unread: string[];
            first_reading: string | null;
            last_reading: string | null;
            /** @description Seconds between its last few readings. */
            interval: number | null;
            lines: number;
            rejected: number;
            /** @description Lines that the bridge numbered and the hub does not have. */
            missing: number;
            bridge: components["schemas"]["BridgeReport"] | null;
            notices: components["schemas"]["Notice"][];
        };
        /**
         * StationChange
         * @description What is left out stays as it is, and null unsets. A `wet_rh` of null goes back to the learnt threshold.
         */
        StationChange: {
            zone?: string;
            wet_rh?: number | null;
            wet_leaf?: number;
            columns?: string | null;
            units?: ("c" | "f") | null;
            scale?: ("counts" | "percent") | null;
            latitude?: number | null;
            longitude?: number | null;
            elevation?: number | null;
            forecast?: boolean;
            topic?: string | null;
        };
        /** StationContents */
        StationContents: {
            station: string;
            readings: number;
            imports: number;
            calibrations: number;
            exclusions: number;
            tokens: number;
            /** @description Those of its fields. */
            records: number;
            /** @description Their names. */
            fields: string[];
            /** @description They have moved to another station, and lose only their hours at this one. */
            former_fields: string[];
            /** @description A bridge that still sends makes the station anew. */
            has_bridge: boolean;
            summary: string;
        };
        /** StationNow */
        StationNow: {
            /** @description The humidity from which leaves count as wet: the threshold in force. */
            wet_rh: number;
            /**
             * @description Where that threshold comes from.
             * @enum {string}
             */
            wet_rule: "learning" | "learnt" | "by_hand";
            /** @description What the sensor reads in fog, once that is learnt. */
            fog_rh: number | null;
            /** @description The foggy nights that it has learnt from. */
            fog_nights: number;
            /** @description The leaf wetness from which an hour is wet. */
            wet_leaf: number;
            /** @description All of this in a grower's words. */
            wetness: string;
            id: string;
            zone: string;
            /** @description With `units` and `scale`, how to read another sketch's live lines. */
            columns: string | null;
            units: string | null;
            scale: string | null;
            latitude: number | null;
            longitude: number | null;
            /** @description Metres above sea level. */
            elevation: number | null;
            /** @description Whether its latitude and longitude, once it has both, are sent for a forecast. */
            forecast: boolean;
            /** @description The MQTT topic filter whose messages are its lines. */
            topic: string | null;
            simulated: boolean;
            /** @enum {string} */
            state: "live" | "silent" | "imported" | "waiting";
            /** @description Those that it has measured. */
            channels: ("temperature" | "humidity" | "soil" | "light" | "rain" | "leaf_wetness" | "wind" | "solar")[];
            /** @description The labels of values on its live port that are not read. */
            unread: string[];
            first_reading: string | null;
            last_reading: string | null;
            /** @description Seconds between its last few readings. */
            interval: number | null;
            lines: number;
            rejected: number;
            /** @description Lines that the bridge numbered and the hub does not have. */
            missing: number;
            bridge: components["schemas"]["BridgeReport"] | null;
            notices: components["schemas"]["Notice"][];
            latest: components["schemas"]["Reading"] | null;
            trends: components["schemas"]["Trends"];
            totals: components["schemas"]["Totals"];
        };
        /** StationToken */
        StationToken: {
            name: string;
            token: string;
        };
        /** Step */
        Step: {
            id: number;
            job: string;
            /** @enum {string} */
            cause: "assets" | "cron" | "manual" | "backfill";
            /** @enum {string} */
            state: "success" | "skipped" | "failed" | "interrupted";
            /** Format: date-time */
            started: string;
            /** Format: date-time */
            finished: string;
            /** @description The error, or the reason for a skip. */
            message: string;
            /** @description How many it was given. */
            events: number;
            has_log: boolean;
            /** @description The events that it took or read. */
            inputs: number[];
        };
        /** StoredLines */
        StoredLines: {
            /** @description How many lines were stored, readable or not. It is 0 for a post that was stored before. */
            stored: number;
        };
        /** Subscription */
        Subscription: {
            server: string;
            topic: string;
            link: string;
            app_link: string;
            /** @description An image of `link`, as a data URL. */
            qr_code: string;
        };
        /** Target */
        Target: {
            id: string;
            name: string;
            /** @description Of a count that has a threshold. */
            unit: string | null;
            /** @description The highest count that makes sense, as for a percentage. */
            most: number | null;
        };
        /** TargetChange */
        TargetChange: {
            name: string;
        };
        /** TargetReport */
        TargetReport: {
            id: string;
            name: string;
            summary: string;
            /** @description False if no model of it can run at this station. The figures then mean nothing. */
            watched: boolean;
            /** @description The number of infection periods. */
            infections: number;
            /** @description Those that no spray covered from start to end. */
            uncovered: components["schemas"]["Period"][];
            /** @description The number of days with a recorded spray. */
            sprayed: number;
            /** @description The sprays of a grower who followed the advice. */
            called_for: string[];
            /** @description The sprays of a weekly calendar, over the days when the crop was at risk. */
            weekly: number;
            /** @description Days with no level, which count towards neither. */
            unknown_days: number;
            /** @description The season's last day with readings, so far. */
            last_day: string | null;
            /** @enum {string} */
            last_level: "low" | "unknown" | "moderate" | "high";
            /** @description Those two in words. */
            ending: string;
        };
        /**
         * TargetRisk
         * @description The decision on one disease or pest.
         */
        TargetRisk: {
            id: string;
            name: string;
            /** @description disease or pest. */
            kind: string;
            /** @enum {string} */
            level: "low" | "unknown" | "moderate" | "high";
            /**
             * @description What set the level.
             * @enum {string}
             */
            basis: "weather" | "stage" | "cover" | "count";
            /** @description The one thing to say first. */
            headline: string;
            action: string;
            reason: string;
            notes: string[];
            /** Format: date */
            date: string;
            /** @description The one that leads. Null for a target that is only counted. */
            model: string | null;
            /**
             * @description What the weather alone says.
             * @enum {string}
             */
            pressure: "low" | "unknown" | "moderate" | "high";
            /** @description False if no model of it can run at this station. It is then no part of the field's level. */
            watched: boolean;
            /** @enum {string} */
            cover: "none" | "covered" | "ended";
            /** @description The last day of the cover, whether it has ended or not. */
            covered_until: string | null;
            /** @description Why the cover ended, or will if no more rain falls. */
            cover_ends_by: ("days" | "interval" | "rain" | "early_rain") | null;
            /** @description The date of the spray that gave the cover. */
            sprayed: string | null;
            /** @description The grower's own name for it. */
            product: string | null;
            seen: components["schemas"]["Seen"][];
            stale: boolean;
        };
        /**
         * Targets
         * @description What each kind of record may name.
         */
        Targets: {
            spray: components["schemas"]["Target"][];
            count: components["schemas"]["Target"][];
            biofix: components["schemas"]["Target"][];
        };
        /** Threshold */
        Threshold: {
            /** @enum {string} */
            level: "low" | "unknown" | "moderate" | "high";
            /** @description The running total from which this level holds. */
            total: number;
        };
        /** Timeline */
        Timeline: {
            /** Format: date */
            first: string;
            /** Format: date */
            last: string;
            /** @description The end of the last hour with readings. */
            measured_to: string | null;
            /** @description Some of it comes from the forecast, whose credit must then be shown. */
            forecast: boolean;
            /** @description A day that is absent is not known to be dry. Today's may also have a forecast. */
            rain: components["schemas"]["TimelineRain"][];
            sprays: components["schemas"]["TimelineSpray"][];
            targets: components["schemas"]["TimelineTarget"][];
        };
        /**
         * TimelineCover
         * @description What one spray gave. A spray with no time counts from noon.
         */
        TimelineCover: {
            /** Format: date-time */
            from: string;
            /** Format: date-time */
            to: string;
            /** Format: date */
            sprayed: string;
            /**
             * Format: date
             * @description The last day that it covers.
             */
            until: string;
            ended: boolean;
            /**
             * @description Why it ended, or will if no more rain falls.
             * @enum {string}
             */
            ends_by: "days" | "interval" | "rain" | "early_rain";
            product: string | null;
            record: number | null;
            /** @description The forecast ends it sooner than what has been measured does. */
            forecast: boolean;
            summary: string;
        };
        /** TimelineDay */
        TimelineDay: {
            /** Format: date */
            date: string;
            /** @enum {string} */
            level: "low" | "unknown" | "moderate" | "high";
            forecast: boolean;
        };
        /** TimelineInfection */
        TimelineInfection: {
            /** Format: date-time */
            from: string;
            /** Format: date-time */
            to: string;
            /** @description From its first hour to its last. */
            covered: boolean;
            /** @description Some of it is still to come. */
            forecast: boolean;
        };
        /** TimelineRain */
        TimelineRain: {
            /** Format: date */
            date: string;
            /** @description In mm. */
            depth: number;
            /** @enum {string} */
            source: "gauge" | "typed" | "forecast";
            /** @description The gauge has only part of the day. */
            at_least: boolean;
        };
        /** TimelineSpray */
        TimelineSpray: {
            record: number;
            /** Format: date */
            date: string;
            time: string | null;
            targets: string[];
            product: string | null;
            kind: ("protectant" | "systemic") | null;
        };
        /** TimelineTarget */
        TimelineTarget: {
            id: string;
            name: string;
            /** @description disease or pest. */
            kind: string;
            days: components["schemas"]["TimelineDay"][];
            /** @description By the model that leads, at the stages when the crop is at risk. */
            infections: components["schemas"]["TimelineInfection"][];
            covers: components["schemas"]["TimelineCover"][];
        };
        /** Today */
        Today: {
            fields: components["schemas"]["Page_TodayField_"];
            levels: components["schemas"]["LevelCounts"];
            /** @description Those of the fields on this page, then a few that have no field. */
            stations: components["schemas"]["StationNow"][];
            /** @description The hub's own. */
            notices: components["schemas"]["Notice"][];
        };
        /** TodayField */
        TodayField: {
            id: string;
            name: string;
            station: string;
            zone: string;
            crop: string;
            crop_name: string;
            /** @description Until it is, `planted` follows the station's first reading, and there is no `harvest`. */
            confirmed: boolean;
            /** @description Its station has sent readings, not just had files imported. Only then can it go stale. */
            live: boolean;
            planted: string | null;
            harvest: string | null;
            /** @description That of the latest stage record since planting. */
            stage: string | null;
            growth_stage: components["schemas"]["GrowthStage"] | null;
            /** @enum {string} */
            use: "grain" | "seed";
            /** @description The model that was chosen to lead a target. Other targets have the crop's own. */
            leads: {
                [key: string]: string;
            };
            /** @enum {string} */
            resistance: "susceptible" | "moderately-susceptible" | "moderately-resistant";
            maturity_group: number | null;
            /** @description Its texture. */
            soil: string | null;
            /** @description Oldest first. */
            moves: components["schemas"]["Move"][];
            /** @description For a past season that was kept, the field that went on from it. */
            season_of: string | null;
            /** @enum {string} */
            status: "growing" | "not_planted" | "ended";
            /** @description Null outside the season. */
            level: ("low" | "unknown" | "moderate" | "high") | null;
            /** @description The one thing to say first. */
            headline: string;
            action: string;
            reason: string;
            notes: string[];
            /** @description For a field with only imported data, its last complete day. */
            as_of: string | null;
            /** @description Its station has been quiet for too long. */
            stale: boolean;
            good_to: string | null;
            /** @description Worst first. The first gives the field its level, action and reason. */
            targets: components["schemas"]["TargetRisk"][];
            /** @description Worst first. */
            models: components["schemas"]["ModelRisk"][];
            /** @description When to irrigate. Null with no soil, and out of season. */
            water: components["schemas"]["WaterAdvice"] | null;
            conditions: components["schemas"]["PestNow"][];
        };
        /** Token */
        Token: {
            name: string;
            read_only: boolean;
            /** Format: date-time */
            created: string;
            station: string | null;
        };
        /** TokenSecret */
        TokenSecret: {
            name: string;
            /** @description It is not shown again. */
            token: string;
        };
        /** Tokens */
        Tokens: {
            items: components["schemas"]["Token"][];
        };
        /**
         * Totals
         * @description Over the last 24 hours. Null when more than five of them have no value.
         */
        Totals: {
            rain: number | null;
        };
        /**
         * Trends
         * @description The change over the last hour. Null with less than half an hour of readings, or if the channel is summed.
         */
        Trends: {
            temperature: number | null;
            humidity: number | null;
            soil: number | null;
            light: number | null;
            rain: number | null;
            leaf_wetness: number | null;
            wind: number | null;
            solar: number | null;
        };
        /** TriedTarget */
        TriedTarget: {
            name: string;
            problem: string | null;
        };
        /** Upload */
        Upload: {
            id: string;
            name: string;
            size: number;
            /** @enum {string} */
            state: "uploaded" | "storing" | "deriving" | "done" | "failed";
            /** @description Lines stored so far, of `total`. */
            done: number;
            total: number;
            summaries: components["schemas"]["ImportSummary"][];
            error: string | null;
        };
        /** Water */
        Water: {
            /** @description A field with none has no balance. */
            soil: string | null;
            /** @description Null with no soil, and out of season. */
            advice: components["schemas"]["WaterAdvice"] | null;
            days: components["schemas"]["WaterDay"][];
            totals: components["schemas"]["WaterTotals"] | null;
        };
        /**
         * WaterAdvice
         * @description When to irrigate, and how much. It is no part of the field's level. Depths are net, in mm.
         */
        WaterAdvice: {
            /**
             * @description `high` at the refill line, and `moderate` within three days of it.
             * @enum {string}
             */
            level: "low" | "unknown" | "moderate" | "high";
            /**
             * @description `check` means that readings are missing, and the soil may be at the refill line.
             * @enum {string}
             */
            verdict: "irrigate" | "wait" | "enough" | "check" | "unknown";
            action: string;
            reason: string;
            notes: string[];
            /** @description The day by which to irrigate, if that is within a week. */
            due: string | null;
            depth: number | null;
            /** @description What the root zone lacks of being full, at most. */
            depletion: number | null;
            /** @description The depletion at which irrigation is due. */
            readily_available: number | null;
            /** @description Of the newest reference evapotranspiration. */
            method: ("penman_monteith" | "hargreaves") | null;
            /** @description By the day after `due`. */
            forecast_rain: number | null;
            /** @description The probe jumped on this day, with no rain or irrigation on record. */
            watered_on: string | null;
            /** @description The one of `notes` that asks about that day. */
            question: string | null;
            /** @description For imported data, its last day. */
            as_of: string | null;
            stale: boolean;
        };
        /**
         * WaterDay
         * @description In mm, at the end of the day. Where readings are missing, the soil is taken to be as dry as it may be.
         */
        WaterDay: {
            /** Format: date */
            date: string;
            /** @enum {string} */
            level: "low" | "unknown" | "moderate" | "high";
            /** @description In progress: its rain and irrigation are counted, and its evapotranspiration is not. */
            provisional: boolean;
            method: ("penman_monteith" | "hargreaves") | null;
            /** @description Null for a day in progress or with too few readings, like `etc` and `used`. */
            et0: number | null;
            /** @description What the crop would take with enough water. */
            etc: number | null;
            /** @description What it could take. */
            used: number | null;
            rain: number | null;
            /**
             * @description `gap`: the gauge missed hours, so more may have fallen. `none`: no rain is assumed.
             * @enum {string}
             */
            rain_from: "gauge" | "typed" | "gap" | "none";
            irrigation: number;
            drained: number;
            depletion: number;
            readily_available: number;
            /** @description The reserve of a full soil, which grows with the roots. */
            total_available: number;
            /** @description The water that is left for the crop. */
            reserve: number;
            /** @description Above `reserve` after missing readings, until a soaking. */
            reserve_at_most: number;
            /** @description The reserve at which irrigation is due. */
            refill_line: number;
            /** @description The soil probe's mean, in percent of its own scale. It is no measure of volume. */
            probe: number | null;
        };
        /**
         * WaterTotals
         * @description Of `days`, in mm. Missing days add nothing to `et0`, `etc` and `used`.
         */
        WaterTotals: {
            et0: number;
            etc: number;
            used: number;
            /** @description Null if none was measured or typed in. */
            rain: number | null;
            irrigation: number;
            drained: number;
            days: number;
            missing_days: number;
        };
        /** WaysIn */
        WaysIn: {
            /** @description The hub's IPv4 address on the caller's network, if the request shows it. */
            address: string | null;
            /** @description Where it serves plain HTTP, which is all that consoles speak. */
            port: number;
            /** @description It answers no other computer. */
            only_local: boolean;
            has_mqtt: boolean;
        };
        /** Why */
        Why: {
            /**
             * @example running
             * @example ready
             * @example paused
             * @example retrying
             * @example failed
             * @example deferred
             * @example waiting
             * @example scheduled
             */
            key: string;
            text: string;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    get_outlook: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Outlook"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_ahead: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FieldAhead"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_alerts: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                state?: "open" | "closed";
                offset?: number;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Alert_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    acknowledge_alert: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Alert"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    snooze_alert: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: number;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Snooze"];
            };
        };
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Alert"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_channels: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Channel_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_station: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewStation"];
            };
        };
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Station"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_station_token: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StationToken"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_ways_in: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaysIn"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_arrival: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Arrival"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_exclusions: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                offset?: number;
                limit?: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Exclusion_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_exclusion: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewExclusion"];
            };
        };
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Exclusion"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_exclusion: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
                exclusion: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_fields: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                /** @description Part of an id or a name. Case and accents do not matter. */
                q?: string;
                station?: string;
                level?: "low" | "unknown" | "moderate" | "high";
                offset?: number;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Field_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_field: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewField"];
            };
        };
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Field"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_field: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Field"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_field: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                with_records?: boolean;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    change_field: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["FieldChange"];
            };
        };
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Field"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_past_seasons: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                offset?: number;
                limit?: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_PastSeason_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    start_next_season: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NextSeason"];
            };
        };
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Field"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    move_field: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewMove"];
            };
        };
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Field"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    undo_move: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_crops: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                offset?: number;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Crop_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_crop: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Crop"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_health: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_metrics: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_series: {
        parameters: {
            query: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                channel: "temperature" | "humidity" | "soil" | "light" | "rain" | "leaf_wetness" | "wind" | "solar";
                /** @description A date or time, in the station's zone by default. */
                from?: string;
                /** @description A time, which is left out, or a date, which is included. */
                to?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Series"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_hours: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                /** @description A date or time, in the station's zone by default. */
                from?: string;
                /** @description A time, which is left out, or a date, which is included. */
                to?: string;
                limit?: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Hours"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export_csv: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                /** @description By default, all. */
                station?: string[];
                /** @description A date or time, in the station's zone by default. */
                from?: string;
                /** @description A time, which is left out, or a date, which is included. */
                to?: string;
            };
            header?: never;
            path: {
                table: "raw" | "readings" | "hourly" | "risk" | "advice" | "water" | "records";
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv": string;
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_upload: {
        parameters: {
            query: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Upload"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_upload: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Upload"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    preview_upload: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ImportOptions"];
            };
        };
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Preview"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    import_upload: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ImportOptions"];
            };
        };
        responses: {
            /** @description Done. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Upload"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_imports: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                station?: string;
                offset?: number;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Import_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    preview_reread: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: number;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReadingOptions"];
            };
        };
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Preview"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    reread_import: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: number;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RereadOptions"];
            };
        };
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reread"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    undo_import: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    send_lines: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "text/plain": string;
            };
        };
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StoredLines"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_session: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    log_in: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Login"];
            };
        };
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    log_out: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    change_password: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PasswordChange"];
            };
        };
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_pipeline: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Graph"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_events: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                /** @description A URI, or a name that one asset has. */
                asset?: string;
                before?: number;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Log_Event_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    emit_event: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewEvent"];
            };
        };
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Emitted"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_lineage: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                limit?: number;
            };
            header?: never;
            path: {
                id: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Lineage"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_field_lineage: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Lineage"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_runs: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                job?: string;
                before?: number;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Log_Run_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_run_log: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunLog"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    run_job: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_job: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_job: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    backfill_job: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewBackfill"];
            };
        };
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancel_backfill: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_failed_events: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                limit?: number;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FailedEvents"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    discard_events: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Discard"];
            };
        };
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Discarded"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_records: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                all?: boolean;
                offset?: number;
                limit?: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Record_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_record: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewRecord"];
            };
        };
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Record"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_record: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    change_record: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: number;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RecordChange"];
            };
        };
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Record"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_season: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                from?: string;
                to?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Season"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_day: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
                model: string;
                date: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DayDetail"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_settings: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HubSettings"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    change_settings: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["HubSettingsChange"];
            };
        };
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HubSettings"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_tokens: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tokens"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_token: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewToken"];
            };
        };
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TokenSecret"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    revoke_token: {
        parameters: {
            query: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    download_backup: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    rename_station: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewId"];
            };
        };
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Station"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_station_contents: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StationContents"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_station: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Station"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_station: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                with_data?: boolean;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StationContents"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    change_station: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["StationChange"];
            };
        };
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Station"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_stations: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                /** @description Part of an id or a name. Case and accents do not matter. */
                q?: string;
                order?: "id" | "worst";
                offset?: number;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Station_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_latest: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reading"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_lines: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                limit?: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RawLines"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_calibrations: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                offset?: number;
                limit?: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Calibration_"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_calibration: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                replace?: boolean;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewCalibration"];
            };
        };
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AddedCalibration"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_uncalibrated: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SensorValues"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_calibration: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
                calibration: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_alert_delivery: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AlertDelivery"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_alert_target: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewTarget"];
            };
        };
        responses: {
            /** @description Done. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AddedTarget"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    remove_alert_target: {
        parameters: {
            query: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    rename_alert_target: {
        parameters: {
            query: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TargetChange"];
            };
        };
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    send_test_alert: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                name?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AlertTest"];
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_timeline: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                from?: string;
                to?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Timeline"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_report: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SeasonReport"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_today: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                /** @description Part of an id or a name. Case and accents do not matter. */
                q?: string;
                level?: "low" | "unknown" | "moderate" | "high";
                offset?: number;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Today"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_station_now: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StationNow"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_water: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
                from?: string;
                to?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Water"];
                };
            };
            /** @description Nothing has changed since the reply whose ETag is in If-None-Match. */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_openapi: {
        parameters: {
            query?: {
                /** @description The language of sentences. By default the hub's. */
                lang?: string;
                /** @description The degrees used in sentences. Numbers are always in °C. */
                units?: "c" | "f";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never>;
                };
            };
            /** @description Refused. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The hub failed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
