#pragma once

#include "core/client/connections/Keychain.h"

#include <QHash>

namespace redrive::test {

class MemoryKeychain : public client::Keychain {
public:
    void forget(const QString& name) override { m_entries.remove(name); }

private:
    QByteArray read(const QString& name) override { return m_entries.value(name); }
    Result<> write(const QString& name, const QByteArray& entry) override {
        m_entries[name] = entry;
        return {};
    }

    QHash<QString, QByteArray> m_entries;
};

} // namespace redrive::test
