#pragma once

#include "core/engine/intake/Inbox.h"
#include "core/engine/intake/Rejections.h"

#include <QFile>
#include <stop_token>

namespace redrive::engine {
class Writer;
}
namespace redrive::engine::flows {
struct Flow;
}

namespace redrive::engine::intake {

class RecordReader;

/// Where an inbox's records go.
struct Entrance {
    const Inbox& inbox;
    const flows::Flow& flow;
    Writer& writer;
    /// Called inside write work that has started transactions.
    std::function<void()> announce;
};

/// One try at one file: the checks on the whole, and then its records. Each commit holds some records and the position
/// after them, and is made only if the stored position is the one before them. So no crash, lost answer or second
/// engine can enter a record twice.
class Reading {
public:
    Reading(const Entrance& entrance, File file, const QString& path)
        : m_entrance(entrance), m_inbox(entrance.inbox), m_file(std::move(file)), m_device(path) {}

    /// Whatever a stop or a failure of the store leaves undone, the next try does.
    void run(const std::stop_token& stop);

private:
    struct Batch;
    struct Refusal {
        records::Problem problem;
        qint64 line = 0;
        /// The file's records, where they have been counted.
        Share records;
    };

    [[nodiscard]] bool admit(const std::stop_token& stop);
    [[nodiscard]] std::optional<Refusal> findBadRecords(RecordReader& reader, const std::stop_token& stop) const;
    void enterRecords(const std::stop_token& stop);
    [[nodiscard]] Batch readBatch(RecordReader& reader) const;
    [[nodiscard]] bool store(WriteScope& scope, const Batch& batch) const;

    /// Stores the whole file as a rejected message.
    void reject(const Refusal& refusal);
    /// Counts a failure that may pass, and rejects the file when its retries are used up.
    void postpone(const QString& trouble);
    /// Why what was read cannot be trusted; empty if it can.
    [[nodiscard]] QString readingTrouble(bool failed) const;
    /// Runs `change` on the stored file and saves that, unless someone else has moved it on.
    bool update(const std::function<void(WriteScope&, File&)>& change);

    const Entrance& m_entrance;
    const Inbox& m_inbox;
    File m_file;
    QFile m_device;
};

} // namespace redrive::engine::intake
