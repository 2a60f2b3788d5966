#pragma once

#include <QString>

#include <optional>

namespace redrive::test {

/// Makes a child process's writes fail beyond this offset of any file, or with no offset lets them work again. It
/// needs no privilege. The child must have been started with SIGXFSZ ignored.
void limitFiles(qint64 process, std::optional<qint64> bytes);

/// A small file system, which only this process and its children see.
class SmallDisk {
public:
    /// Whether this process may mount one.
    [[nodiscard]] static bool prepare();

    explicit SmallDisk(QString folder);
    ~SmallDisk();
    Q_DISABLE_COPY_MOVE(SmallDisk)

    void fill(qint64 bytesLeft) const;
    void clear() const;

private:
    QString m_folder;
};

/// A loopback port that no other program is given while the server on it is down.
class KeptPort {
public:
    KeptPort();
    ~KeptPort();
    Q_DISABLE_COPY_MOVE(KeptPort)

    [[nodiscard]] int number() const { return m_number; }

private:
    int m_socket;
    int m_number = 0;
};

} // namespace redrive::test
