#include "core/desk/rejections/Intake.h"

#include "core/desk/Desk.h"
#include "core/desk/Filter.h"
#include "core/desk/controls/ControlChange.h"
#include "core/desk/export/TableWriter.h"
#include "core/desk/index/Index.h"
#include "core/desk/rejections/RejectionCases.h"
#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"

namespace redrive::desk {
namespace {

FileShare fileShareIn(const Json& json) {
    FileShare share{json["records"].integer().value_or(0), {}, json["withoutAmount"].integer().value_or(0)};
    for (const Json& each : json["amounts"].children())
        share.amounts[QString::fromUtf8(each.name())] =
            Amount::parse(each.utf8(), Amount::WholeDigitsOfTotals).value_or(Amount());
    return share;
}

CaseRefs openCasesOfFile(Index& index, qint64 fileId) {
    CaseRefs refs = casesOfFile(index, fileId);
    std::erase_if(refs, [&](CaseRef ref) { return isClosed(index.cases()[ref].state(index.now())); });
    return refs;
}

IntakeFile intakeFileIn(Index& index, const Json& json) {
    IntakeFile file{json["id"].integer().value_or(0),
                    json["inbox"].text(),
                    json["name"].text(),
                    json["state"].text(),
                    json["trouble"].text(),
                    instantOf(json["receivedAt"].integer().value_or(0)),
                    fileShareIn(json["received"]),
                    fileShareIn(json["accepted"]),
                    fileShareIn(json["rejected"]),
                    fileShareIn(json["resubmitted"])};
    for (const CaseRef ref : openCasesOfFile(index, file.id)) {
        ++file.open;
        file.returned += index.cases()[ref].returned ? 1 : 0;
    }
    return file;
}

/// The ids that the engine marked: one that was resubmitted meanwhile is not among them.
Result<QSet<QString>> markAsReturned(Desk& desk, qint64 fileId, const QStringList& ids) {
    constexpr qsizetype IdsARequest = 10'000;
    QSet<QString> marked;
    for (qsizetype from = 0; from < ids.size(); from += IdsARequest) {
        const Result<Json> answer =
            desk.api().call({"POST", QString("/recovery/intake/files/%1/returns").arg(fileId),
                             JsonObject().add("ids", JsonArray::of(ids.mid(from, IdsARequest))).text()});
        if (!answer)
            return fail(answer.error());
        for (const Json& id : (*answer)["ids"].children())
            marked << id.text();
    }
    return marked;
}

/// The partner's own cells come first, so that the mended file can be delivered as it is.
Result<> writeReturnFile(Index& index, const CaseRefs& refs, QIODevice& out) {
    QStringList names;
    for (const CaseRef ref : refs) {
        if (const RejectedRecord first = rejectedRecord(index, ref); !first.isWholeFile()) {
            names = first.form.cellNames();
            names.removeLast();
            break;
        }
    }
    const auto writer =
        csvWriter(out, names + QStringList{"unread text", "rejected line", "rejected column", "rejection reason"});
    for (const CaseRef ref : refs) {
        const RejectedRecord rejected = rejectedRecord(index, ref);
        Cells row;
        for (const std::optional<std::string>& cell : rejected.original)
            row.emplace_back(QString::fromStdString(cell.value_or("")));
        row.resize(size_t(names.size()) + 1);
        row.insert(row.end(), {rejected.line, rejected.problem.column, rejected.problem.message});
        writer->add(row);
    }
    return writer->finish();
}

} // namespace

QString IntakeFile::term() const {
    return termText("file", fileTitle(name, id));
}

Result<Intake> readIntake(Desk& desk) {
    return desk.read([](Index& index) {
        const Json json = Json::parseOrMissing(index.fact(IntakeFact));
        Intake intake{.retryCount = json["retryCount"].integer()};
        for (const Json& file : json["files"].children())
            intake.files.push_back(intakeFileIn(index, file));
        for (const Json& inbox : json["inboxes"].children()) {
            intake.inboxes << QString("%1 (%2)").arg(inbox["name"].text(), inbox["folder"].text());
            if (inbox["trouble"].hasValue())
                intake.troubles << Text::tr("Inbox %1: %2").arg(inbox["name"].text(), inbox["trouble"].text());
        }
        if (const qint64 failing = json["handlers"]["failing"].integer().value_or(0); failing > 0)
            intake.troubles << Text::tr("A handler has failed on %1, and is tried again. Nothing is lost. %2")
                                   .arg(countText(failing, Text::tr("message"), Text::tr("messages")),
                                        json["handlers"]["trouble"].text());
        return intake;
    });
}

Result<int> returnToPartner(Desk& desk, qint64 fileId, const QString& path, const QString& reason) {
    if (reason.trimmed().isEmpty())
        return fail(ErrorCode::InvalidInput, Text::tr("Give a reason. It is kept in the journal."));
    CaseRefs refs;
    const Result<QStringList> ids = desk.read([&](Index& index) {
        QStringList open;
        for (const CaseRef ref : refs = openCasesOfFile(index, fileId))
            open << index.cases()[ref].id;
        return open;
    });
    if (!ids || ids->isEmpty())
        return fail(ids ? Error{ErrorCode::InvalidInput, Text::tr("File %1 has no open rejected messages.").arg(fileId)}
                        : ids.error());
    // Nothing is marked unless the file can be opened, and no row reaches the partner unmarked.
    const Result<> written = writePrivateFile(path, [&](QIODevice& out) {
        return markAsReturned(desk, fileId, *ids).and_then([&](const QSet<QString>& marked) {
            return desk.write([&](Index& index) {
                std::erase_if(refs, [&](CaseRef ref) { return !marked.contains(index.cases()[ref].id); });
                for (const CaseRef ref : refs)
                    record(index,
                           {.action = "return", .ref = ref, .reason = reason, .outcome = "succeeded", .details = path});
                return writeReturnFile(index, refs, out);
            });
        });
    });
    // The marks stand whether or not this look at them works.
    (void)desk.sync();
    return written.transform([&] { return int(refs.size()); });
}

Result<Applied> changeRetryCount(Desk& desk, std::optional<qint64> to, const QString& reason) {
    const auto mayChange = [](const client::Server& server) -> Result<> {
        if (server.account.kind != client::ServerKind::Engine)
            return fail(ErrorCode::Refused, Text::tr("Only a Redrive engine has inboxes."));
        return checkMayChange(server.account, SettingChangeCause);
    };
    return readIntake(desk).and_then([&](const Intake& before) {
        return sendControlChange(desk, {{"PUT", QString("/configurations/name/") + records::InboundRetriesSetting,
                                         JsonObject().add("enabled", to.has_value()).addPresent("value", to).text()},
                                        {.action = "inbound-retries",
                                         .reason = reason,
                                         .before = retryCountText(before.retryCount),
                                         .after = retryCountText(to)},
                                        mayChange});
    });
}

QString retryCountText(std::optional<qint64> count) {
    return count ? QString::number(*count) : Text::tr("unlimited");
}

} // namespace redrive::desk
