#include "ui/widgets/SaveFile.h"

#include <QDateTime>
#include <QFileDialog>
#include <QSettings>

namespace redrive::ui {

void askWhereToSave(QWidget* parent, const QString& title, const QString& stem, const QStringList& kinds,
                    const std::function<void(const QString&)>& save) {
    static const QString folderSetting = "window/saveFolder";
    auto* dialog =
        new QFileDialog(parent, title, QSettings().value(folderSetting, QDir::homePath()).toString(), kinds.join(";;"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const auto useEndingOf = [dialog](const QString& kind) {
        dialog->setDefaultSuffix(kind.section('.', -1).chopped(1));
    };
    useEndingOf(kinds.first());
    dialog->selectFile(stem + QDateTime::currentDateTime().toString(u"-yyyy-MM-dd-HHmm.") + dialog->defaultSuffix());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useEndingOf);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [save](const QString& path) {
        QSettings().setValue(folderSetting, QFileInfo(path).absolutePath());
        save(path);
    });
    dialog->open();
}

} // namespace redrive::ui
