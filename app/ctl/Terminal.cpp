#include "app/ctl/Terminal.h"

#include <iostream>
#include <termios.h>
#include <unistd.h>

namespace redrive::ctl {

namespace {

std::string harmless(QString text) {
    for (QChar& character : text) {
        if (character != '\n' && character.category() == QChar::Other_Control)
            character = ' ';
    }
    return text.toStdString();
}

} // namespace

void printLine(const QString& line) {
    std::cout << harmless(line) << '\n' << std::flush;
}

void printJson(const QByteArray& json) {
    std::cout.write(json.constData(), json.size()) << '\n' << std::flush;
}

void printTable(const QStringList& headings, const QList<QStringList>& rows) {
    QList<qsizetype> widths(headings.size());
    const QList<QStringList> lines = QList<QStringList>{headings} + rows;
    for (const QStringList& line : lines) {
        for (qsizetype column = 0; column < line.size(); ++column)
            widths[column] = std::max(widths[column], line[column].trimmed().size());
    }
    QStringList table;
    for (const QStringList& line : lines) {
        QString text;
        for (qsizetype column = 0; column < line.size(); ++column) {
            const QString cell = line[column].trimmed().replace('\n', ' ');
            if (headings[column].endsWith(' '))
                text += cell.rightJustified(widths[column]);
            else
                text += column + 1 < line.size() ? cell.leftJustified(widths[column]) : cell;
            text += column + 1 < line.size() ? "  " : "";
        }
        table << text;
    }
    printLine(table.join('\n'));
}

void printNote(const QString& line) {
    std::cerr << harmless(line) << '\n';
}

bool hasTerminal() {
    return isatty(STDIN_FILENO) != 0;
}

QString ask(const QString& question) {
    if (hasTerminal())
        std::cerr << harmless(question) << ' ';
    std::string line;
    std::getline(std::cin, line);
    return QString::fromStdString(line).remove('\r');
}

QString askSecret(const QString& question) {
    termios visible{};
    if (tcgetattr(STDIN_FILENO, &visible) != 0)
        return ask(question);
    termios hidden = visible;
    hidden.c_lflag = (hidden.c_lflag & ~tcflag_t(ECHO)) | ECHONL;
    tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
    QString secret = ask(question);
    tcsetattr(STDIN_FILENO, TCSANOW, &visible);
    return secret;
}

} // namespace redrive::ctl
