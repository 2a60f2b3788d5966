#include "core/engine/intake/Reading.h"

#include "core/domain/Text.h"
#include "core/engine/flows/TransactionStore.h"
#include "core/engine/intake/formats/RecordReader.h"
#include "core/engine/store/Writer.h"

#include <sodium.h>

namespace redrive::engine::intake {
namespace {

using namespace std::chrono_literals;

constexpr qint64 RecordsACommit = 8192;
constexpr qint64 BytesACommit = 2 << 20;
constexpr qsizetype PreviewBytes = 1000;

/// The same for a file that was only saved again, with another byte-order mark or other line ends.
std::optional<QString> fingerprintOf(QIODevice& device) {
    crypto_generichash_state state{};
    QByteArray hash(crypto_generichash_BYTES, 0);
    crypto_generichash_init(&state, nullptr, 0, size_t(hash.size()));
    device.seek(0);
    for (bool first = true; !device.atEnd(); first = false) {
        QByteArray bytes = device.read(1 << 20);
        if (bytes.isEmpty())
            return std::nullopt;
        if (first && bytes.startsWith("\xEF\xBB\xBF"))
            bytes.remove(0, 3);
        bytes.truncate(
            std::remove_if(bytes.begin(), bytes.end(), [](char each) { return each == '\r' || each == '\n'; }) -
            bytes.begin());
        crypto_generichash_update(&state, reinterpret_cast<const quint8*>(bytes.constData()), quint64(bytes.size()));
    }
    crypto_generichash_final(&state, reinterpret_cast<quint8*>(hash.data()), size_t(hash.size()));
    return QString::fromLatin1(hash.toHex());
}

QByteArray startOf(QIODevice& device, qint64 bytes) {
    return device.isOpen() && device.seek(0) ? device.read(bytes) : QByteArray();
}

QByteArray previewOf(QByteArrayView bytes, const Format& format) {
    QStringDecoder decoder(format.encoding.constData());
    return QString(decoder(bytes.first(std::min(bytes.size(), PreviewBytes)))).toUtf8();
}

policies::RetrySchedule globalRetries(sql::Database& database) {
    return {int(globalRetryCount(database).value_or(policies::RetrySchedule::Unlimited)), 1s, 2, 2min};
}

} // namespace

struct Reading::Batch {
    qint64 from = 0;
    Position to;
    bool last = false;
    std::vector<flows::Input> inputs;
    std::vector<std::pair<Rejection, QByteArray>> rejections;
    Tally tally;
};

void Reading::run(const std::stop_token& stop) {
    if (!m_device.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        return postpone(Text::tr("Cannot open %1: %2.").arg(m_device.fileName(), m_device.errorString()));
    if (m_file.state == File::State::Reading || admit(stop))
        enterRecords(stop);
}

bool Reading::admit(const std::stop_token& stop) {
    m_file.size = m_device.size();
    if (m_file.size > m_inbox.largestFile) {
        reject({{records::cause::TooLarge,
                 {},
                 Text::tr("The file has %1 bytes, and the setting max_file_bytes allows %2.")
                     .arg(countText(m_file.size), countText(m_inbox.largestFile))}});
        return false;
    }
    RecordReader reader(m_device, m_inbox.format);
    const Position start = reader.position();
    const bool hasRecords = reader.next() != nullptr;
    reader.seek(start);
    const std::optional<Refusal> refusal = reader.problem()      ? Refusal{*reader.problem()}
                                           : m_inbox.rejectsFile ? findBadRecords(reader, stop)
                                                                 : std::nullopt;
    // A partner with nothing to send may send the same empty file every day.
    const std::optional<QString> fingerprint = hasRecords && !refusal ? fingerprintOf(m_device) : QString();
    const QByteArray head = startOf(m_device, std::min<qint64>(start.offset, LargestMessage));
    if (stop.stop_requested())
        return false;
    if (const QString trouble = readingTrouble(reader.failed() || !fingerprint); !trouble.isEmpty()) {
        postpone(trouble);
        return false;
    }
    if (refusal) {
        reject(*refusal);
        return false;
    }

    std::optional<File> twin;
    const bool updated = update([&, size = m_file.size](WriteScope& scope, File& file) {
        sql::Database& database = scope.database();
        const auto twinId = database.integer("SELECT min(id) FROM intake_files WHERE inbox = ? AND fingerprint = ?",
                                             file.inbox, *fingerprint);
        twin = twinId && hasRecords && !file.allowedTwice ? std::optional(loadFile(database, *twinId)) : std::nullopt;
        if (twin)
            return;
        file.state = File::State::Reading;
        file.size = size;
        file.fingerprint = *fingerprint;
        file.next = start;
        file.form = reader.form().toJson().text();
        file.settings = m_inbox.settingsPrint();
        file.tally = {};
        database.run("UPDATE intake_files SET head = ? WHERE id = ?", head, file.id);
    });
    if (updated && twin)
        reject({{records::cause::Duplicate,
                 {},
                 Text::tr("Its content is that of %1 (file %2), which came in at %3. Nothing of it has entered.")
                     .arg(twin->name, QString::number(twin->id), isoText(twin->receivedAt))}});
    return updated && !twin;
}

std::optional<Reading::Refusal> Reading::findBadRecords(RecordReader& reader, const std::stop_token& stop) const {
    Refusal refusal;
    qint64 bad = 0;
    for (const Record* record = reader.next(); record && !stop.stop_requested(); record = reader.next()) {
        refusal.records.add(record->translation);
        if (!record->translation.problems.empty() && bad++ == 0) {
            refusal.problem = record->translation.problems.front();
            refusal.line = record->position.line;
        }
    }
    refusal.problem.code = records::cause::BadRecords;
    refusal.problem.message = Text::tr("%1 of its %2 records cannot be translated, and the inbox rejects the whole "
                                       "file. The first is on line %3: %4")
                                  .arg(countText(bad), countText(refusal.records.records),
                                       QString::number(refusal.line), refusal.problem.message);
    return bad > 0 ? std::optional(refusal) : std::nullopt;
}

void Reading::enterRecords(const std::stop_token& stop) {
    m_device.seek(0);
    RecordReader reader(m_device, m_inbox.format);
    if (reader.problem() && !reader.failed())
        return reject({*reader.problem()});
    reader.seek(m_file.next);
    // One batch is stored while the next is read.
    std::future<bool> storing;
    for (bool last = false; !last && !stop.stop_requested();) {
        const auto batch = std::make_shared<const Batch>(readBatch(reader));
        if (storing.valid() && !storing.get())
            return;
        m_file.next.offset = batch->from;
        if (const QString trouble = readingTrouble(reader.failed()); !trouble.isEmpty())
            return postpone(trouble);
        last = batch->last;
        const auto stored = std::make_shared<std::promise<bool>>();
        storing = stored->get_future();
        m_entrance.writer.write([this, batch](WriteScope& scope) { return Answer{store(scope, *batch) ? 200 : 409}; },
                                [stored](const Answer& answer) { stored->set_value(!answer.failed()); });
    }
    if (storing.valid())
        storing.wait();
}

Reading::Batch Reading::readBatch(RecordReader& reader) const {
    Batch batch{reader.position().offset};
    while (std::ssize(batch.inputs) + std::ssize(batch.rejections) < RecordsACommit &&
           reader.position().offset - batch.from < BytesACommit) {
        const Record* record = reader.next();
        batch.last = !record;
        if (!record)
            break;
        const records::Translation& translation = record->translation;
        (translation.problems.empty() ? batch.tally.accepted : batch.tally.rejected).add(translation);
        if (translation.problems.empty())
            batch.inputs.push_back({translation.payload, m_file.sourceOf(record->position.line)});
        else
            batch.rejections.emplace_back(Rejection{.fileId = m_file.id,
                                                    .offset = record->position.offset,
                                                    .line = record->position.line,
                                                    .size = record->size,
                                                    .problem = translation.problems.front(),
                                                    .amount = translation.amount,
                                                    .currency = translation.currency,
                                                    .cells = reader.form().show(record->cells),
                                                    .preview = previewOf(record->raw, m_inbox.format)},
                                          record->raw.toByteArray());
    }
    batch.to = reader.position();
    return batch;
}

bool Reading::store(WriteScope& scope, const Batch& batch) const {
    sql::Database& database = scope.database();
    File file = loadFile(database, m_file.id);
    if (file.state != File::State::Reading || file.next.offset != batch.from)
        return false;
    flows::TransactionStore transactions(scope);
    transactions.start(m_entrance.flow, batch.inputs);
    transactions.flush();
    RejectionStore rejections(database);
    for (auto [rejection, bytes] : batch.rejections) {
        rejection.rejectedAt = scope.now();
        rejections.add(rejection, bytes);
    }
    file.next = batch.to;
    file.tally.accepted += batch.tally.accepted;
    file.tally.rejected += batch.tally.rejected;
    file.tries = 0;
    file.dueAt.reset();
    file.trouble.clear();
    if (batch.last) {
        file.state = File::State::Done;
        file.finishedAt = scope.now();
        if (std::optional<Rejection> earlier = rejectionOfFile(database, file.id)) {
            earlier->state = Rejection::State::Resubmitted;
            rejections.save(*earlier);
        }
    }
    rejections.flush();
    saveFile(database, file);
    m_entrance.announce();
    return true;
}

void Reading::reject(const Refusal& refusal) {
    const qint64 size = m_device.isOpen() ? m_device.size() : m_file.size;
    const QByteArray bytes =
        startOf(m_device, size <= std::min<qint64>(LargestMessage, m_inbox.largestFile) ? size : 64 << 10);
    update([&](WriteScope& scope, File& file) {
        if (file.state == File::State::Waiting)
            file.tally = {.rejected = refusal.records};
        file.state = File::State::Rejected;
        file.finishedAt = scope.now();
        file.dueAt.reset();
        file.trouble = refusal.problem.message;
        file.trouble.remove(QChar::Null);
        file.settings = m_inbox.settingsPrint();
        Rejection rejection = rejectionOfFile(scope.database(), file.id)
                                  .value_or(Rejection{.fileId = file.id,
                                                      .size = size,
                                                      .rejectedAt = scope.now(),
                                                      .rounds = 0,
                                                      .preview = previewOf(bytes, m_inbox.format)});
        rejection.state = Rejection::State::Open;
        rejection.problem = refusal.problem;
        rejection.line = refusal.line;
        rejection.passesNow = refusal.problem.code == records::cause::Unreadable;
        rejection.resubmittedAt.reset();
        RejectionStore rejections(scope.database());
        if (++rejection.rounds == 1)
            rejections.add(rejection, bytes);
        else
            rejections.save(rejection);
        rejections.flush();
    });
}

void Reading::postpone(const QString& trouble) {
    bool usedUp = false;
    const bool updated = update([&](WriteScope& scope, File& file) {
        const policies::RetrySchedule retries = m_inbox.retry ? *m_inbox.retry : globalRetries(scope.database());
        usedUp = file.tries >= retries.count;
        file.dueAt = scope.now() + retries.waitBefore(++file.tries);
        file.trouble = trouble;
    });
    if (updated && usedUp)
        reject({{records::cause::Unreadable,
                 {},
                 Text::tr("%1 It was tried %2.")
                     .arg(trouble, countText(m_file.tries, Text::tr("time"), Text::tr("times")))},
                m_file.next.offset > 0 ? m_file.next.line : 0});
}

QString Reading::readingTrouble(bool failed) const {
    if (failed)
        return Text::tr("Cannot read %1: %2.").arg(m_device.fileName(), m_device.errorString());
    if (m_device.size() != m_file.size)
        return Text::tr("%1 was changed after it was taken: it had %2 bytes, and now has %3.")
            .arg(m_device.fileName(), countText(m_file.size), countText(m_device.size()));
    return {};
}

bool Reading::update(const std::function<void(WriteScope&, File&)>& change) {
    std::optional<File> changed;
    const Result<> written = m_entrance.writer.writeAndWait([&](WriteScope& scope) {
        changed = loadFile(scope.database(), m_file.id);
        if (changed->state != m_file.state || changed->next.offset != m_file.next.offset)
            return changed.reset();
        change(scope, *changed);
        saveFile(scope.database(), *changed);
    });
    if (written && changed)
        m_file = *changed;
    return written && changed;
}

} // namespace redrive::engine::intake
