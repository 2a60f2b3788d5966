#include "core/engine/intake/Intake.h"

#include "core/engine/config/Configuration.h"
#include "core/engine/intake/Resubmission.h"
#include "core/engine/intake/Watch.h"
#include "core/engine/intake/handlers/Handling.h"
#include "core/engine/store/Repeating.h"
#include "core/engine/store/Writer.h"
#include "core/engine/team/Members.h"

#include <QDir>

namespace redrive::engine::intake {
namespace {

constexpr qint64 MostFilesDescribed = 2000;

template <class Chore> std::jthread keepDoing(std::unique_ptr<Chore> chore) {
    return repeating([chore = std::move(chore)](const std::stop_token& stop) { return chore->round(stop); });
}

void listInboxes(WriteScope& scope, const Configuration& configuration) {
    if (configuration.unknown)
        return;
    sql::Database& database = scope.database();
    const bool agreed = teamAgrees(scope);
    if (agreed)
        database.run("DELETE FROM inboxes WHERE engine_id IS NULL OR engine_id NOT IN (SELECT id FROM engines)");
    else
        qWarning("Another engine on this store has other flows, steps or inboxes. Give them all one configuration.");
    for (const Inbox& inbox : configuration.inboxes) {
        if (holdInbox(scope, inbox) || agreed)
            reconsider(scope, inbox);
    }
}

} // namespace

Intake::Intake(const Configuration& configuration, Writer& writer, const QString& dataFolder,
               const std::function<void()>& announce) {
    // Queued before any file is read, and before any request.
    writer.write(
        [&configuration](WriteScope& scope) {
            listInboxes(scope, configuration);
            return Answer{};
        },
        [](const Answer&) {});
    for (const Inbox& inbox : configuration.inboxes) {
        QDir().mkpath(inbox.folder);
        const Entrance entrance{inbox, *configuration.flow(inbox.flow), writer, announce};
        m_threads.push_back(keepDoing(std::make_unique<Watch>(entrance)));
        m_threads.push_back(keepDoing(std::make_unique<Handling>(entrance, configuration.programs, dataFolder)));
    }
}

Intake::~Intake() {
    for (std::jthread& thread : m_threads)
        thread.request_stop();
}

QByteArray describeIntake(sql::Database& database) {
    JsonArray inboxes;
    for (sql::Rows rows = database.select("SELECT name, flow, folder, trouble FROM inboxes ORDER BY name");
         rows.next();) {
        JsonObject inbox;
        for (const char* member : {"name", "flow", "folder", "trouble"})
            inbox.addPresent(member, rows.text());
        inboxes.add(inbox);
    }
    JsonObject handlers;
    for (sql::Rows row = database.select("SELECT count(*), count(nullif(handler_trouble, '')), max(handler_trouble) "
                                         "FROM rejections WHERE handler_due_at IS NOT NULL");
         row.next();) {
        handlers.add("waiting", row.integer());
        handlers.add("failing", row.integer());
        handlers.addPresent("trouble", row.text());
    }
    Listing files = fileListing();
    files.where("(id > (SELECT max(id) FROM intake_files) - 100 OR state < 2 OR EXISTS (SELECT 1 FROM rejections r "
                "WHERE r.file_id = intake_files.id AND r.state = 0))");
    return JsonObject()
        .add("files", RawJson{files.page(database, {.limit = MostFilesDescribed, .counted = false}).value_or("[]")})
        .add("inboxes", inboxes)
        .add("handlers", handlers)
        .add("retryCount", globalRetryCount(database))
        .text();
}

} // namespace redrive::engine::intake
