<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gdlesson">
    <comment>Gradient Descent Studio lesson</comment>
    <comment xml:lang="es">Lección de Gradient Descent Studio</comment>
    <comment xml:lang="ru">Урок Gradient Descent Studio</comment>
    <sub-class-of type="text/plain"/>
    <icon name="gdstudio"/>
    <glob pattern="*.gdlesson"/>
  </mime-type>
  <mime-type type="application/x-gdanswers">
    <comment>Gradient Descent Studio hand-in</comment>
    <comment xml:lang="es">Entrega de Gradient Descent Studio</comment>
    <comment xml:lang="ru">Файл с ответами Gradient Descent Studio</comment>
    <sub-class-of type="text/plain"/>
    <icon name="gdstudio"/>
    <glob pattern="*.gdanswers"/>
  </mime-type>
</mime-info>
