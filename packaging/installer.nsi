; Installs for one user or, with /ALLUSERS, for all. windows.py defines NAME, VERSION, FROZEN, OUT and TARGET.
Target ${TARGET}
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true

!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh
!include nsDialogs.nsh

!define PROGRAM "$INSTDIR\${NAME}.exe"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\gdstudio"
!define ERROR_ELEVATION_REQUIRED 740

Name "${NAME}"
OutFile "${OUT}"
BrandingText "${NAME} ${VERSION}"

Var AllUsers ; 1 or 0
Var AllUsersButton

!define MUI_ICON "${FROZEN}\app.ico"
!define MUI_UNICON "${FROZEN}\app.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${FROZEN}\side.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_PAGE_CUSTOMFUNCTION_PRE SkipIfChosen
!insertmacro MUI_PAGE_WELCOME
Page custom AskForWhom TakeChoice
!insertmacro MUI_PAGE_INSTFILES
!define MUI_PAGE_CUSTOMFUNCTION_SHOW NeverRunAsAdministrator
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Spanish
!insertmacro MUI_LANGUAGE Russian

; The Spanish and Russian lines are model-made.
LangString Welcome ${LANG_ENGLISH} "This installs ${NAME}. It needs no network.$\n$\nAn earlier version is replaced. Your lessons and settings stay."
LangString Welcome ${LANG_SPANISH} "Se instalará ${NAME}. No hace falta conexión.$\n$\nSe sustituirá cualquier versión anterior. Sus lecciones y ajustes se conservan."
LangString Welcome ${LANG_RUSSIAN} "Будет установлена программа ${NAME}. Сеть не нужна.$\n$\nПрежняя версия будет заменена. Ваши уроки и настройки сохранятся."
LangString ForWhom ${LANG_ENGLISH} "Who will use it?"
LangString ForWhom ${LANG_SPANISH} "¿Quién lo usará?"
LangString ForWhom ${LANG_RUSSIAN} "Для кого установить программу?"
LangString OnlyMe ${LANG_ENGLISH} "Only me (needs no administrator)"
LangString OnlyMe ${LANG_SPANISH} "Solo yo (no hace falta administrador)"
LangString OnlyMe ${LANG_RUSSIAN} "Только для меня (права администратора не нужны)"
LangString Everyone ${LANG_ENGLISH} "Everyone on this computer (needs an administrator)"
LangString Everyone ${LANG_SPANISH} "Todos los usuarios de este equipo (hace falta administrador)"
LangString Everyone ${LANG_RUSSIAN} "Для всех пользователей (нужны права администратора)"
LangString StillRunning ${LANG_ENGLISH} "${NAME} is running. Close it, then choose Retry."
LangString StillRunning ${LANG_SPANISH} "${NAME} está abierto. Ciérrelo y elija Reintentar."
LangString StillRunning ${LANG_RUSSIAN} "Программа ${NAME} запущена. Закройте её и повторите попытку."
LangString LessonType ${LANG_ENGLISH} "${NAME} lesson"
LangString LessonType ${LANG_SPANISH} "Lección de ${NAME}"
LangString LessonType ${LANG_RUSSIAN} "Урок ${NAME}"
LangString HandInType ${LANG_ENGLISH} "${NAME} hand-in"
LangString HandInType ${LANG_SPANISH} "Entrega de ${NAME}"
LangString HandInType ${LANG_RUSSIAN} "Файл с ответами ${NAME}"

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

!macro AddFileType suffix type description
  WriteRegStr SHCTX "Software\Classes\${suffix}" "" "${type}"
  WriteRegStr SHCTX "Software\Classes\${type}" "" "${description}"
  WriteRegStr SHCTX "Software\Classes\${type}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr SHCTX "Software\Classes\${type}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

!macro RemoveFileType suffix type
  ReadRegStr $0 SHCTX "Software\Classes\${suffix}" ""
  ${If} $0 == "${type}"
    DeleteRegKey SHCTX "Software\Classes\${suffix}"
  ${EndIf}
  DeleteRegKey SHCTX "Software\Classes\${type}"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

; Unless this is an administrator, start `command` as one and end. A silent run may not ask, so it fails.
; If the user declines, what follows the macro runs with the error flag set.
!macro HandOverToAdministrator command
  UserInfo::GetAccountType
  Pop $0
  ClearErrors
  ${If} $0 != "Admin"
    ${If} ${Silent}
      SetErrorLevel ${ERROR_ELEVATION_REQUIRED}
      Quit
    ${EndIf}
    ExecShell runas ${command}
    ${IfNot} ${Errors}
      SetErrorLevel 0
      Quit
    ${EndIf}
    SetErrors
  ${EndIf}
!macroend

Function .onInit
  SetRegView 64
  StrCpy $AllUsers 0
  ${GetParameters} $1
  ClearErrors
  ${GetOptions} $1 "/ALLUSERS" $0
  ${IfNot} ${Errors}
    StrCpy $AllUsers 1
    ; NSIS takes /D= out of the command line.
    ${IfThen} $INSTDIR != "" ${|} StrCpy $1 "$1 /D=$INSTDIR" ${|}
    !insertmacro HandOverToAdministrator '"$EXEPATH" "$1"'
    ${IfThen} ${Errors} ${|} Abort ${|}
  ${EndIf}
FunctionEnd

Function SkipIfChosen
  ${IfThen} $AllUsers = 1 ${|} Abort ${|}
FunctionEnd

Function AskForWhom
  Call SkipIfChosen
  !insertmacro MUI_HEADER_TEXT "$(ForWhom)" ""
  nsDialogs::Create 1018
  Pop $0
  ${NSD_CreateRadioButton} 0 10u 100% 14u "$(OnlyMe)"
  Pop $1
  ${NSD_CreateRadioButton} 0 30u 100% 14u "$(Everyone)"
  Pop $AllUsersButton
  ; An upgrade offers to replace the copy that is there.
  ReadRegStr $0 HKLM "${UNINSTALL_KEY}" InstallLocation
  ${If} $0 == ""
    ${NSD_Check} $1
  ${Else}
    ${NSD_Check} $AllUsersButton
  ${EndIf}
  nsDialogs::Show
FunctionEnd

Function TakeChoice
  ${NSD_GetState} $AllUsersButton $0
  ${If} $0 = ${BST_CHECKED}
    !insertmacro HandOverToAdministrator '"$EXEPATH" /ALLUSERS'
    ${IfThen} ${Errors} ${|} Abort ${|}
    StrCpy $AllUsers 1
  ${EndIf}
FunctionEnd

Function NeverRunAsAdministrator
  ${If} $AllUsers = 1
    ${NSD_Uncheck} $mui.FinishPage.Run
    ShowWindow $mui.FinishPage.Run ${SW_HIDE}
  ${EndIf}
FunctionEnd

; The folder that /D= names, or else that of the earlier version, or else the usual one.
Function ChooseFolder
  ${If} $INSTDIR == ""
    ReadRegStr $INSTDIR SHCTX "${UNINSTALL_KEY}" InstallLocation
  ${EndIf}
  ${If} $INSTDIR != ""
    Return
  ${ElseIf} $AllUsers = 1
    StrCpy $INSTDIR "$PROGRAMFILES64\${NAME}"
  ${Else}
    StrCpy $INSTDIR "$LOCALAPPDATA\Programs\${NAME}"
  ${EndIf}
FunctionEnd

Section
  ${IfThen} $AllUsers = 1 ${|} SetShellVarContext all ${|}
  Call ChooseFolder
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FROZEN}\gdstudio\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"

  ; The shortcut and the last page start the program here, so that its dialogs open among the user's files.
  ${If} $AllUsers = 1
    StrCpy $OUTDIR "%HOMEDRIVE%%HOMEPATH%"
  ${Else}
    SetOutPath "$DOCUMENTS"
  ${EndIf}
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"

  !insertmacro AddFileType .gdlesson gdstudio.lesson "$(LessonType)"
  !insertmacro AddFileType .gdanswers gdstudio.answers "$(HandInType)"
  !insertmacro AnnounceFileTypes

  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayName "${NAME}"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayIcon "${PROGRAM},0"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr SHCTX "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" EstimatedSize $0
SectionEnd

Function un.onInit
  SetRegView 64
  ReadRegStr $0 HKLM "${UNINSTALL_KEY}" InstallLocation
  ${If} $0 == $INSTDIR
    SetShellVarContext all
    !insertmacro HandOverToAdministrator '"$INSTDIR\Uninstall.exe"'
    ${IfThen} ${Errors} ${|} Abort ${|}
  ${EndIf}
FunctionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\${NAME}.lnk"

  !insertmacro RemoveFileType .gdlesson gdstudio.lesson
  !insertmacro RemoveFileType .gdanswers gdstudio.answers
  DeleteRegKey SHCTX "${UNINSTALL_KEY}"
  !insertmacro AnnounceFileTypes

  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
