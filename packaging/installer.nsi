; A per-user installer. windows.py defines NAME, VERSION, FROZEN, OUT and TARGET.
Target ${TARGET}
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true

!include MUI2.nsh
!include LogicLib.nsh

!define PROGRAM "$INSTDIR\${NAME}.exe"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\gdstudio"
!define LESSON_TYPE "gdstudio.lesson"

Name "${NAME}"
OutFile "${OUT}"
BrandingText "${NAME} ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!define MUI_ICON "${FROZEN}\app.ico"
!define MUI_UNICON "${FROZEN}\app.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${FROZEN}\side.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Spanish
!insertmacro MUI_LANGUAGE Russian

; The Spanish and Russian lines are model-made.
LangString Welcome ${LANG_ENGLISH} "This installs ${NAME} for you alone. It needs no administrator and no network.$\n$\nAn earlier version is replaced. Your lessons and settings stay."
LangString Welcome ${LANG_SPANISH} "${NAME} se instalará solo para usted. No hace falta administrador ni conexión.$\n$\nSe sustituirá cualquier versión anterior. Sus lecciones y ajustes se conservan."
LangString Welcome ${LANG_RUSSIAN} "${NAME} будет установлена только для вас. Права администратора и сеть не нужны.$\n$\nПрежняя версия будет заменена. Ваши уроки и настройки сохранятся."
LangString StillRunning ${LANG_ENGLISH} "${NAME} is running. Close it, then choose Retry."
LangString StillRunning ${LANG_SPANISH} "${NAME} está abierto. Ciérrelo y elija Reintentar."
LangString StillRunning ${LANG_RUSSIAN} "Программа ${NAME} запущена. Закройте её и повторите попытку."
LangString LessonType ${LANG_ENGLISH} "${NAME} lesson"
LangString LessonType ${LANG_SPANISH} "Lección de ${NAME}"
LangString LessonType ${LANG_RUSSIAN} "Урок ${NAME}"

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed file
  ${DoWhile} ${FileExists} "${file}"
    ClearErrors
    FileOpen $0 "${file}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfCmd} MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDCANCEL ${||} Abort ${|}
  ${Loop}
!macroend

; Only what an installer put there: a lesson saved beside the program stays.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "$INSTDIR\gdstudio.exe"
  ${If} ${FileExists} "$INSTDIR\_internal\gdstudio\*.*"
    RMDir /r "$INSTDIR\_internal"
    Delete "$INSTDIR\NOTICES.txt"
  ${EndIf}
  Delete "${PROGRAM}"
  Delete "$INSTDIR\gdstudio.exe"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FROZEN}\gdstudio\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"

  ; The shortcut and the last page start the program here, so that its dialogs open among the user's files.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"

  WriteRegStr HKCU "Software\Classes\.gdlesson" "" "${LESSON_TYPE}"
  WriteRegStr HKCU "Software\Classes\${LESSON_TYPE}" "" "$(LessonType)"
  WriteRegStr HKCU "Software\Classes\${LESSON_TYPE}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "Software\Classes\${LESSON_TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${PROGRAM},0"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\${NAME}.lnk"

  ReadRegStr $0 HKCU "Software\Classes\.gdlesson" ""
  ${If} $0 == "${LESSON_TYPE}"
    DeleteRegKey HKCU "Software\Classes\.gdlesson"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\${LESSON_TYPE}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro AnnounceFileTypes

  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
