#pragma once

#include <QString>

namespace redrive::engine::policies {

inline const QString SystemFaults = QStringLiteral("http://schemas.oracle.com/bpel/extension");
inline const QString RejectedMessages = QStringLiteral("http://schemas.oracle.com/sca/rejectedmessages");

/// The target could not be reached, or asked for another try.
inline const QString RemoteFault = QStringLiteral("remoteFault");
/// The target refused the request.
inline const QString BindingFault = QStringLiteral("bindingFault");
/// The step could not be carried out with this payload.
inline const QString RuntimeFault = QStringLiteral("runtimeFault");

/// What went wrong, as a policy's conditions see it.
struct Fault {
    /// One of the three above; for a rejected message, the inbox's name.
    QString name;
    /// What cases are grouped by: the target's error code, or one of ours such as "http.503".
    QString code;
    QString message;
    /// Of the HTTP answer, or 0.
    int status = 0;
    /// The answer's body.
    QByteArray detail;
    QString space = SystemFaults;
};

} // namespace redrive::engine::policies
