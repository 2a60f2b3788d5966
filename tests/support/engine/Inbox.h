#pragma once

#include "tests/support/engine/TestEngine.h"

namespace redrive::test {

inline constexpr auto DepositsHeader = "account,amount,date,memo\n";

/// A redrive.toml whose flow deposits each record of the inbox "partner" into the ledger. `settings` are further
/// lines of [flow.inbox], and `flowSettings` of [[flow]].
[[nodiscard]] QByteArray depositsConfiguration(const QByteArray& settings = {}, const QByteArray& flowSettings = {});

/// An engine with that configuration and the account 1, on the business date 2027-03-02.
class InboxEngine : public TestEngine {
public:
    explicit InboxEngine(bool postgres = false, const QByteArray& settings = {}, const QByteArray& flowSettings = {},
                         QMap<QString, QByteArray> files = {});

    /// Puts a file into the inbox, and returns its description once it is done or rejected.
    Json deliver(const QByteArray& content, const QString& name = "deposits.csv") const;
    /// Waits until the GET of `path` satisfies `holds`, and fails the test if it never does.
    Json await(const QString& path, const std::function<bool(const Json&)>& holds) const;
    /// Of account 1, once no transaction is under way.
    [[nodiscard]] QString settledBalance() const;
    void restartWith(const QByteArray& settings);
    [[nodiscard]] Json rejection(int id) const { return call("GET", QString("/recovery/rejections/%1").arg(id)); }
    Reply resubmit(int id, const QByteArray& cells = {}, const QString& key = {}, const QString& query = {}) const;
    [[nodiscard]] QString archived(const Json& file) const;
};

} // namespace redrive::test
