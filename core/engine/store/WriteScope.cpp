#include "core/engine/store/WriteScope.h"

#include "core/engine/store/Store.h"

namespace redrive::engine {

void WriteScope::begin() {
    takeWriteTurn(m_database);
    m_freeKeys.clear();
    // Only commands change the controls, so they hold unless another engine has logged one.
    if (lastChangeIn(m_database) != m_lastChange)
        refresh();
}

void WriteScope::refresh() {
    m_lastChange = lastChangeIn(m_database);
    m_controls.reset();
}

const Controls& WriteScope::controls() {
    if (!m_controls)
        m_controls = loadControls(m_database);
    return *m_controls;
}

qint64 lastChangeIn(sql::Database& database) {
    return database.integer(QStringLiteral("SELECT max(change_number) FROM commands")).value_or(0);
}

} // namespace redrive::engine
