#pragma once

#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/Target.h"

namespace redrive::test {

/// An engine with a flow "f", on the current row's database and a clock that stands still, and a target for it.
class FlowRig {
public:
    /// `settings` is what follows the flow's name, where TARGET stands for the target's address. `policy` is the
    /// inside of a <faultPolicy>.
    explicit FlowRig(const QByteArray& settings, const QByteArray& policy = {}, QMap<QString, QByteArray> files = {});

    /// Returns the new transaction's id.
    qint64 start(const QByteArray& payload = "{}", const QString& query = {}) const;
    [[nodiscard]] Json read(qint64 id) const;
    /// Waits until the transaction is in this phase, and fails the test if it never is.
    Json await(qint64 id, const QString& phase) const;
    /// Moves the clock to each timer in turn, until the transaction is in this phase.
    Json runUntil(qint64 id, const QString& phase);
    /// As an operator who has just looked at it. `more` is further members of the body.
    Reply act(qint64 id, const QString& deed, const QByteArray& more = {}, const QString& key = {}) const;
    /// Replies with this status to the first request that the target got, and returns the reception.
    QString reply(const QByteArray& status) const;
    /// Starts again with other settings.
    void reconfigure(const QByteArray& settings);
    /// The seconds of the target's calls, from the first: "0 2 6".
    [[nodiscard]] QString callTimes() const;

    TestClock clock;
    Target target;
    TestEngine engine;
};

/// A step that posts to TARGET/name.
[[nodiscard]] QByteArray step(const QByteArray& name, const QByteArray& more = {});
/// One condition for every fault, whose action is "a".
[[nodiscard]] QByteArray policyOf(const QByteArray& actions);
[[nodiscard]] QByteArray policyFile(const QByteArray& policy);

} // namespace redrive::test
