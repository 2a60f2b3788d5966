#pragma once

#include "core/client/Connection.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QPushButton;

namespace redrive::ui {

/// Every setting of a connection, and its secrets.
class ConnectionForm : public QWidget {
    Q_OBJECT
public:
    ConnectionForm();

    void fill(const client::Connection& connection, const client::Secrets& secrets);
    /// One with no name is named after its host.
    [[nodiscard]] std::pair<client::Connection, client::Secrets> values() const;
    [[nodiscard]] bool keepsPasswords() const;
    void setKeepsPasswords(bool keeps);

signals:
    void edited();

private:
    [[nodiscard]] QLayout* serverSide();
    [[nodiscard]] QLayout* fineractSide();
    QLineEdit* input(const QString& name, const QString& example = {});
    [[nodiscard]] QLayout* fileInput(const QString& name, const QString& example);
    [[nodiscard]] QString typed(const QString& name) const;

    QHash<QString, QLineEdit*> m_inputs;
    QComboBox* m_signIn;
    QComboBox* m_colour;
    QCheckBox* m_keep;
    QCheckBox* m_plainHttp;
    QPushButton* m_distrust;
    /// A trusted key and a two-factor token hold only for the server and the user that they were got for.
    client::Connection m_filled;
    QString m_twoFactorToken;
};

} // namespace redrive::ui
